# The words of this project's own report and results page. No study reads them.
# A blank in {{ }} is filled from results: src/overwinter/report/project_text.py lists what it can
# ask for. Type no number here. A gate's blank gives its least favourable comparison.
# `written_for` is the start of the plan's hash, and each gate's outcome. If either changes, the text
# is not used, and the report words the result itself.
format: 1
headline:
  policy: evergreen
  meaning: Ours. It forecasts each note's needs from what it says and from how it was used.
  rivals:
    lru: Evicts what was used longest ago. It is the common default.
    fifo: Evicts what was written first.
    first_written: Keeps what came first, as a file does whose top alone is loaded.
    lfu: Evicts what was used least.
    ttl: Evicts what was unused for some days, and then as lru does.
    decayed_counts: Evicts by counts of use that fade.
    new_words: Keeps the notes with the most new words.
    one_rule: Weighs a note's new words, its matches and its age in one formula.
  baseline: lru
  yardstick: unlimited
  work:
    - {title: Conversations, about: No feedback, budget: 4800, keeping: keeping_conversations, finding: finding_conversations}
    - {title: Tools in seasons, about: No feedback, budget: 1200, keeping: keeping_tools, finding: finding_tools}
    - {title: Cited commits, about: No feedback, budget: 9600, keeping: keeping_citations, finding: finding_citations}
    - {title: Repeated answers, about: With feedback, budget: 1200, keeping: keeping_answers, finding: finding_answers}
  title: >-
    With one setting, evergreen matches or leads the best tuned rule on three kinds of work, and
    trails it on a fourth
  lead: >-
    With no feedback, it shows {{ work[0].ours|percent }} of the notes that questions about a
    conversation need, where LRU with the same search shows {{ work[0].score('lru')|percent }}. It
    does worst on {{ worst.work.title|lower }}, where it is {{ worst.lead(worst.over_best_rival) }}
    {{ worst.best_rival }}. No rule comes near having no budget, except on tools.
  recommendation: >-
    If nothing limits your prompt, do not bound the memory at all. Otherwise let evergreen choose
    what goes into the prompt, and search the archive for the rest.
  code: |-
    from overwinter import AgentMemory

    with AgentMemory("agent.db", budget={{ work[0].work.budget }}) as memory:
        memory.remember("The roof leaks.")
        prompt = memory.brief()
        found = memory.recall("rain", archived=True)
  limits:
    - "Does it keep up where only age matters? {{ see('keeping_citations') }}"
    - "Does it keep rare answers? {{ see('keeping_answers') }}"
    - "Does a searched archive make up for the budget? {{ see('archive_citations') }}"
    - "Does it make a small model's answers better? {{ see('answering_conversations') }} No large model was tried."
topics:
  - title: evergreen
    about: The policy that this project recommends.
    studies:
      keeping_conversations:
        written_for: b78383 PP
        text: "Yes: at worst it is {{ near_the_best_rival.lead }} a rival, and at {{ ahead_of_lru.rows[0].budget|commas }} tokens it is {{ ahead_of_lru.lead }} LRU."
      keeping_tools:
        written_for: 6b350a PP
        text: "Yes: at worst it is {{ near_the_best_rival.lead }} a rival, and at {{ ahead_of_lru.rows[0].budget|commas }} tokens it is {{ ahead_of_lru.lead }} LRU."
      keeping_citations:
        written_for: 6367d0 I
        text: "Not shown: at worst it is {{ near_the_best_rival.lead }} {{ near_the_best_rival.rival }}."
      keeping_answers:
        written_for: 36d8d5 PI
        text: "On the tight budget, what it holds is at least {{ near_the_best_rival.lead }} each rival on all tasks. On returns it is {{ ahead_of_lru_on_returns.lead }} LRU, which is too near the claim ({{ ahead_of_lru_on_returns.needed }}) to confirm it."
      finding_conversations:
        written_for: c8c204 none
        text: "With no budget, hybrid shows {{ mean('unlimited', 'overall', world='hybrid') }}, and plain cosine {{ mean('unlimited', 'overall', world='cosine') }}. With plain cosine for both, evergreen is {{ lead('evergreen', 'lru', 'overall', world='cosine') }} LRU."
      finding_tools:
        written_for: 343a43 none
        text: "With no budget, hybrid shows {{ mean('unlimited', 'overall', world='hybrid') }}, and plain cosine {{ mean('unlimited', 'overall', world='cosine') }}. With plain cosine for both, evergreen is {{ lead('evergreen', 'lru', 'overall', world='cosine') }} LRU."
      finding_citations:
        written_for: 35614f none
        text: "With no budget, hybrid shows {{ mean('unlimited', 'overall', world='hybrid') }}, and plain cosine {{ mean('unlimited', 'overall', world='cosine') }}. With plain cosine for both, evergreen is {{ lead('evergreen', 'lru', 'overall', world='cosine') }} LRU."
      finding_answers:
        written_for: 05b70b none
        text: "With no budget, hybrid shows {{ mean('unlimited', 'overall', world='hybrid') }}, and plain cosine {{ mean('unlimited', 'overall', world='cosine') }}. With plain cosine and merging for both, evergreen is {{ lead('evergreen', 'lru', 'overall', world='cosine with merging') }} LRU."
      archive_conversations:
        written_for: 8a1246 P
        text: "Yes: at worst it is {{ near_unlimited.lead }} unlimited memory."
      archive_tools:
        written_for: bb895e P
        text: "Yes: at worst it is {{ near_unlimited.lead }} unlimited memory."
      archive_citations:
        written_for: 56e5aa P
        text: "Yes: at worst it is {{ near_unlimited.lead }} unlimited memory."
      evergreen_arena:
        written_for: 111c27 P
        text: "Yes: at worst it is {{ never_far_behind.lead }} perennial, in {{ never_far_behind.rows|length }} scenarios."
      evergreen_parts:
        written_for: 19a40b none
        text: "At the tight budget, without merging it is {{ lead('without merge', 'evergreen', 'overall', budget=1200) }} the whole policy, and without the histories of evicted notes {{ lead('without ghosts', 'evergreen', 'overall', budget=1200) }} it."
      evergreen_parts_logs:
        written_for: 3ec89b none
        text: "Without content it is {{ lead('without content', 'evergreen', 'overall', schedule='conversations') }} the whole policy on conversations, and without recalls {{ lead('without recalls', 'evergreen', 'overall', schedule='citations') }} it on citations."
      evergreen_parts_tools:
        written_for: c1063e none
        text: "Without recalls it is {{ lead('without recalls', 'evergreen', 'overall') }} the whole policy."
  - title: Other policies on real text
    about: The real logs here were also used for tuning.
    studies:
      histories:
        written_for: 010cfe FIF
        text: "Hardly: at the middle budget, on returns it is at worst {{ ownership_retains_at_all.lead }} LRU, and on active work {{ no_cost_to_active_work.lead }} it."
      banking77:
        written_for: ec46b8 IIF
        text: "It keeps more, at worst {{ ownership_retains.lead }} a usage-driven policy on returns. But it is up to {{ ownership_is_needed.lead }} skills_first, which has no owners."
      outside_systems:
        written_for: 5ee37d P
        text: "Yes: overall it is {{ near_systems_with_no_bound.lead }} them."
      histories_predicted:
        written_for: 606cac F
        text: "It puts perennial and skills_first far above LRU in {{ far_ahead_of_lru.passed }} comparisons."
      histories_ranking:
        written_for: 756b49 FPFII
        text: "No. Policies that it put far above LRU are at worst {{ far_ahead_of_lru.lead }} it on real text."
      generated_cases:
        written_for: 82b4c8 P
        text: "Yes: on returns they are at least {{ skills_outlast_silence.lead }} LRU."
  - title: Notes in free words
    about: Questions that need an earlier note, with no feedback. The real logs here were used for tuning.
    studies:
      peers_conversations:
        written_for: 1a1d83 none
        text: "It is {{ lead('unlimited', 'mem0', 'overall') }} mem0, and {{ lead('unlimited', 'langgraph_store', 'overall') }} LangGraph's store."
      peers_citations:
        written_for: 6f744a none
        text: "It is {{ lead('unlimited', 'mem0', 'overall') }} mem0, and {{ lead('unlimited', 'langgraph_store', 'overall') }} LangGraph's store."
      peers_tools:
        written_for: e4118d none
        text: "It is {{ lead('unlimited', 'mem0', 'overall') }} mem0, and {{ lead('unlimited', 'langgraph_store', 'overall') }} LangGraph's store."
      generated_questions:
        written_for: aca703 none
        text: "LFU holds {{ mean('lfu', 'held') }} of the evidence, LRU {{ mean('lru', 'held') }} and evergreen {{ mean('evergreen', 'held') }}."
  - title: With a real model
    about: The models are tiny, and only find and copy an answer.
    studies:
      answering_conversations:
        written_for: fac380 P
        text: "A little: in token F1 they are {{ better_than_lru.lead }} those under LRU, and {{ lead('evergreen', 'unlimited', 'success') }} those with no budget."
      cases_acted:
        written_for: fb74a7 PFI
        text: "Not always: given a hit, the model is right as little as {{ a_hit_is_enough.rows[0].mean|percent }} of the time. With LRU it scores {{ mean('lru', 'success', world='model') }}, where the replay predicts {{ mean('lru', 'success', world='predicted') }}."
      quirks:
        written_for: afeaf5 PFPIPIP
        text: "The split does: after a return, owned memory is at least {{ split_survives.lead }} usage-driven memory. The prediction that compression forgets more slowly than eviction fails. Overall, evergreen is at worst {{ evergreen_keeps_up.lead }} {{ evergreen_keeps_up.rival }}."
      quirks_predicted:
        written_for: 49c611 PPPP
        text: "Yes, for the gap between owned memory and LRU: nichemem is {{ nichemem_unaided_none.lead }} it when nothing can be guessed."
      quirks_silence:
        written_for: 6433dc PFF
        text: "Under nichemem it does, and under perennial it does not. With clutter, success on a return is {{ mean('nichemem', 'post_reactivation', clutter=0.02) }} for nichemem, {{ mean('evergreen', 'post_reactivation', clutter=0.02) }} for evergreen and {{ survives_clutter.value }} for perennial."
  - title: Policies in simulation
    about: Success is modelled here, so read no score as a forecast.
    studies:
      arena:
        written_for: 3ec921 PPPPP
        text: "Yes, perennial: overall it is at worst {{ never_far_behind.lead }} a rival."
      arena_logs:
        written_for: 2e4e4a PP
        text: "Yes: at worst it is {{ never_far_behind.lead }} a rival."
      arena_settings:
        written_for: 2f8dd1 F
        text: "Not always: it does in {{ never_far_behind.passed }} comparisons, and at worst is {{ never_far_behind.lead }} {{ never_far_behind.rival }}."
      arena_parts:
        written_for: 116238 none
        text: "Telling needed skills from merely shown ones matters most: without that, it is {{ lead('shown is needed', 'perennial', 'overall', schedule='zipf', budget=2400, world='clutter 0.3') }} the whole policy in its worst scenario."
      sensitivity_perennial:
        written_for: 25c3b1 PF
        text: "Overall, yes. After a return, no: at worst it is {{ keeps_up_on_returns.lead }} {{ keeps_up_on_returns.rival }}."
      go_tools:
        written_for: 2720fe IFFP
        text: "No: overall it is up to {{ ownership_is_ahead_overall.lead }} LRU. skills_first stays at least {{ skills_first_is_ahead_overall.lead }} its rivals."
      example_log:
        written_for: 680705 P
        text: "Yes: after a return it is at least {{ protection_retains.lead }} LRU."
      rivals:
        written_for: e414c8 PPPFFF
        text: "They keep dormant skills, at least {{ keep_dormant_skills.lead }} LRU. But neither beats plain skills_first, and under drift they are up to {{ hold_up_under_drift.lead }} LRU after a return."
  - title: NicheMem
    about: A published design in which each kind of task owns a part of memory.
    studies:
      dissociation:
        written_for: d2e0be PPPPPP
        text: "Yes: after a return it is at least {{ ownership_retains.lead }} usage-driven memory, and on active work they are alike."
      baselines:
        written_for: 508623 PPPF
        text: "No: nichemem beats the classical and deployed rules, but is {{ ownership_is_needed.lead }} {{ ownership_is_needed.rival }}, which has no owners."
      budget:
        written_for: d69d5f PPP
        text: "Once nearly all skills fit. Overall it is then at least {{ ample_budget_wins_overall.lead }} LRU, and on a tight budget at least {{ tight_budget_loses_overall.lead }} it."
      clutter:
        written_for: 551dcd F
        text: "No: with much clutter it is up to {{ ownership_stays_ahead.lead }} LRU."
      label_noise:
        written_for: aaacf6 PPPP
        text: "A lot: with a fifth of them wrong, after a return it is at least {{ noise_defeats_keyed_stores.lead }} its score with right labels."
      inferred_labels:
        written_for: f047a5 P
        text: "Yes: at worst it is {{ inferred_is_as_good.lead }} its score with given labels."
      drift:
        written_for: e127da PPPP
        text: "More than half must change. At one half, nichemem is at least {{ ahead_at_one_half.lead }} LRU after a return, and at five sixths at least {{ behind_at_five_sixths.lead }} it."
      schedules:
        written_for: 63434f PPP
        text: "On every generated schedule: overall it is at least {{ ahead_overall_everywhere.lead }} LRU, and skills_first keeps up with it."
      sensitivity:
        written_for: 6dc04c PFFF
        text: "No. nichemem's lead after a return always survives, but its overall lead only in {{ owned_is_ahead_overall.passed }} worlds: at worst it is {{ owned_is_ahead_overall.lead }} LRU."
      silence:
        written_for: 6f17fc PPPPPP
        text: "Eviction forgets in a step, and decay by degrees. After a long silence, usage-driven memory is at least {{ usage_driven_forgets_at_any_budget.lead }} nichemem, even on the larger budget."
      horizon:
        written_for: cced8a PFP
        text: "It hurts both. Success on returns ends {{ unbounded_decays.lead }} that of a short stream, and on active work it falls to {{ active_work_is_spared.value }}."
      surplus:
        written_for: 61a9de PPP
        text: "Only if each reserves room: after a return it is then at least {{ surplus_hurts.lead }} its score with no surplus. Otherwise it costs only calls."
      ablations:
        written_for: 228ced PPP
        text: "Its floors, which protect each module's skills: without them it is at least {{ need_starves_the_dormant.lead }} the whole policy. The other parts change only the calls."
      retrieval_width:
        written_for: 7f9cfb PP
        text: "Yes, if retrieval is narrow: its share of lost skills is at least {{ narrow_retrieval_loses_active_skills.lead }} the oracle's."
      niches:
        written_for: b77aee P
        text: "Each wins a family in tournaments, which then stop: they take at most {{ tournaments_end.rows[0].mean|percent }} of the stream."
      law_idle:
        written_for: b3b412 P
        text: "No: the bound holds in {{ bound_holds.passed }} scenarios."
      law_compression:
        written_for: e060b3 P
        text: "Yes: at worst, success is {{ law_holds.lead }} the law."
      law_floor:
        written_for: 7ac40f P
        text: "Yes: the share that is intact never falls below {{ floor_is_exact.value }}."
      law_acquisition:
        written_for: 151af0 P
        text: "Yes: at worst, the time in tasks is {{ law_holds.lead }} the law."
      law_break_even:
        written_for: c73147 PPPP
        text: "Yes: just under that budget nichemem is {{ behind_just_below.lead }} LRU, and just over it {{ ahead_just_above.lead }} LRU."
  - title: RegimeBank
    about: A published design that keeps a bank of memories for each regime of the world.
    studies:
      regime_api:
        written_for: 18c46d PPPPPPPP
        text: "Yes: its regret is {{ less_regret.lead }} that of one global memory, and {{ beats_decay.lead }} that of plain decay."
      regime_hidden:
        written_for: ec36e5 FFIPFFPFI
        text: "No: it misses {{ few_misses.rows[0].mean|percent }} of the changes, and its regret is {{ beats_decay.lead }} that of plain decay."
      regime_gradual:
        written_for: c1bf8f FIPIIFPI
        text: "Not shown: it misses {{ few_misses.rows[0].mean|percent }} of the changes, and its regret is {{ less_regret.lead }} that of one global memory."
      regime_schedules:
        written_for: 7ffbd7 FFIIFFP
        text: "Only in part, and only where a change is visible. Where it is hidden, up to {{ few_misses.rows[0].mean|percent }} of the changes are missed."
      regime_ablation:
        written_for: c65ce9 PIPIPI
        text: "The episodic vote most: regret is {{ episodic_helps.lead }} that without it. Reactivation and the pool help too."
      regime_trace:
        written_for: 4482ef none
        text: "This study only draws a run, step by step."
  - title: Structural time
    about: A published clock that ages memories by how far the context has moved.
    studies:
      plateau_published:
        written_for: 65f75d FPPP
        text: "Not by enough: on long plateaus it is {{ leads_on_long_plateaus.lead }} a count of steps, where {{ leads_on_long_plateaus.needed }} was claimed."
      plateau_noise:
        written_for: 2b019e PPP
        text: "Much stiller than published. It is then at least {{ leads_when_still.lead }} a count of steps."
      plateau_gate:
        written_for: ef51d9 PP
        text: "Yes, if the threshold is above the jitter: recall is at least {{ a_gate_above_the_jitter_helps.lead }} that with none."
      plateau_coherence:
        written_for: 5fd382 FF
        text: "No: it is {{ coherence_helps.lead }} distance alone, and in a still context {{ coherence_does_no_harm_when_still.lead }} it."
      plateau_stopped:
        written_for: f90f79 PPP
        text: "Yes: on long plateaus, its share of stale memories is at least {{ a_still_context_keeps_stale_memories.lead }} that of a count of steps."
      plateau_text:
        written_for: cebfe7 FP
        text: "No: each structural clock is equivalent to counting steps, and at worst {{ leads.lead }} it."
  - title: Proactive reminders
    about: When to show a memory, in the game of Crafter. A script or a tiny model stands in for a capable agent.
    studies:
      crafter_many_seeds:
        written_for: bf2cc9 FFIFIIF
        text: "None is confirmed. For the capable agent, the whole bank is {{ whole_bank_gains_nothing.lead }} no memory, and gated reminders are {{ gating_beats_the_whole_bank.lead }} the whole bank."
      crafter_arms:
        written_for: 7bdf6b IIPPIPIIP
        text: "Not shown: it is {{ gating_beats_the_whole_bank.lead }} the whole bank, which {{ seeds }} seeds cannot tell from chance."
      crafter_gate:
        written_for: 723502 IIP
        text: "Not shown: the busiest setting is {{ the_busiest_gate_is_worse.lead }} the sparsest. Advice that comes and goes does worst."
      crafter_strength:
        written_for: 0d2f5e IIIIPP
        text: "Mostly undecided. Once the strong agent's context holds the whole episode, the bank is {{ the_bank_adds_nothing_to_a_whole_history.lead }} no memory."
      crafter_keeper:
        written_for: c4eed4 IIFP
        text: "Not shown, on {{ seeds }} seeds. Its whole bank is {{ the_whole_bank_gains.lead }} the one kept by rules, and asked to select, it stays silent."
      crafter_player:
        written_for: 287813 IFP
        text: "No: with or without memory, its share of the achievements is {{ it_unlocks_something.value }}."
