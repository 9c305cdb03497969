# The words of this project's own report and results page. No study reads them.
# A blank in {{ }} is filled from results: src/overwinter/report/project_text.py lists what it can
# ask for. Type no number here. A gate's blank gives its least favourable comparison.
# `written_for` is the start of the plan's hash, and each gate's outcome. If either changes, the text
# is not used, and the report words the result itself.
format: 1
headline:
  study: keeping_conversations
  figure: kept
  at: {budget: 4800}
  title: >-
    With no feedback, evergreen keeps more of a conversation than any rival, and less than LRU
    where only age matters
  lead: >-
    An agent's prompt has a budget, so some policy must choose what to keep in it. On {{ seeds }}
    conversations, evergreen shows {{ value('evergreen', 'overall')|percent }} of the notes that
    questions need, LRU {{ value('lru', 'overall')|percent }}, and the same search with no budget
    {{ value('unlimited', 'overall')|percent }}. On the worst conversation,
    {{ worst_log('evergreen', 'unlimited', 'overall').name }}, it is
    {{ worst_log('evergreen', 'unlimited', 'overall').lead }} unlimited memory.
  facts:
    LRU: "{{ ahead_of_lru.lead }}"
    the best rival, at the worst budget: "{{ near_the_best_rival.lead }}"
    the same search with no budget: "{{ lead('evergreen', 'unlimited', 'overall') }}"
  recommendation: >-
    Use evergreen to choose what goes into the prompt, and search the archive for the rest. If
    nothing limits your prompt, set no budget. Your work may differ, so run overwinter advise on a
    log of it.
  code: |-
    from overwinter import AgentMemory
    memory = AgentMemory("agent.db", budget={{ budget }})
  limits:
    - "Does it keep up where only age matters? {{ see('keeping_citations') }}"
    - "Does it keep tools that come in seasons? {{ see('keeping_tools') }}"
    - "Does it keep rare answers? {{ see('keeping_answers') }}"
    - "Does a hit make a model right? {{ see('cases_rates') }} No large model was tried."
  metrics: [overall, held]
  scope: Means over {{ seeds }} conversations, at {{ budget|commas }} tokens, with one search for all.
  policies:
    evergreen: Ours. Forecasts each note's needs from what it says and from how it was used.
    unlimited: Keeps every note.
    one_rule: Weighs a note's new words, its matches and its age in one formula.
    first_written: Keeps what came first, as a file does whose top alone is loaded.
    lru: Least recently used, the common default. Evicts what was retrieved longest ago.
topics:
  - title: evergreen
    about: The policy that this project recommends.
    studies:
      keeping_conversations:
        written_for: b78383 PP
        text: "Yes: at worst it is {{ near_the_best_rival.lead }} a rival, and it is {{ ahead_of_lru.lead }} LRU."
      keeping_tools:
        written_for: 6b350a PP
        text: "Yes: at worst it is {{ near_the_best_rival.lead }} a rival, and it is {{ ahead_of_lru.lead }} LRU."
      keeping_citations:
        written_for: 6367d0 I
        text: "Not shown: at worst it is {{ near_the_best_rival.lead }} {{ near_the_best_rival.rival }}."
      keeping_answers:
        written_for: 36d8d5 PI
        text: "It is at least {{ near_the_best_rival.lead }} each rival on all tasks. On returns it is {{ ahead_of_lru_on_returns.lead }} LRU, which is too near the claimed {{ ahead_of_lru_on_returns.needed }} to confirm it."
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
      keeping_and_finding:
        written_for: 730ba3 none
        text: "With no budget, hybrid hits {{ mean('unlimited', 'overall', budget=4800, search='hybrid', merge=True) }} of tasks, and cosine {{ mean('unlimited', 'overall', budget=4800, search='distinct', merge=False) }}."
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
      conversations:
        written_for: c946b3 none
        text: "LRU shows {{ mean('lru', 'overall') }} of the evidence. With no budget, hybrid shows {{ mean('unlimited', 'overall') }}, and the best peer {{ mean('mem0', 'overall') }}."
      citations:
        written_for: 8056fb none
        text: "LRU shows {{ mean('lru', 'overall') }} of the evidence, and LFU {{ mean('lfu', 'overall') }}. With no budget, hybrid shows {{ mean('unlimited', 'overall') }}, and the best peer {{ mean('mem0', 'overall') }}."
      seasons:
        written_for: d48bef none
        text: "LFU shows {{ mean('lfu', 'overall') }} of the evidence. With no budget, hybrid shows {{ mean('unlimited', 'overall') }}, and LangGraph's store {{ mean('langgraph_store', 'overall') }}."
      conversations_search:
        written_for: 4f8c25 none
        text: "With no budget, cosine shows {{ mean('unlimited', 'overall', world='nearest') }} of the evidence, and hybrid {{ mean('unlimited', 'overall', world='hybrid') }}. LRU with an archive shows {{ mean('lru', 'overall', world='hybrid with an archive') }}."
      citations_search:
        written_for: 427858 none
        text: "With no budget, cosine shows {{ mean('unlimited', 'overall', world='nearest') }} of the evidence, and hybrid {{ mean('unlimited', 'overall', world='hybrid') }}. LRU with an archive shows {{ mean('lru', 'overall', world='hybrid with an archive') }}."
      seasons_search:
        written_for: f3f224 none
        text: "With no budget, cosine shows {{ mean('unlimited', 'overall', world='nearest') }} of the evidence, and hybrid {{ mean('unlimited', 'overall', world='hybrid') }}. LRU with an archive shows {{ mean('lru', 'overall', world='hybrid with an archive') }}."
      generated_questions:
        written_for: aca703 none
        text: "LFU holds {{ mean('lfu', 'held') }} of the evidence, LRU {{ mean('lru', 'held') }} and evergreen {{ mean('evergreen', 'held') }}."
  - title: With a real model
    about: The models are tiny, and only find and copy an answer.
    studies:
      cases_rates:
        written_for: 26b4ef II
        text: "Not always: given a hit, a small model is right as little as {{ a_hit_is_enough.rows[0].mean|percent }} of the time, in a single run."
      cases_predicted:
        written_for: 823bea P
        text: "It predicts success of {{ mean('evergreen', 'success') }} for evergreen, {{ mean('perennial', 'success') }} for perennial and {{ mean('lru', 'success') }} for LRU."
      cases_acted:
        written_for: 5b1b4b PPP
        text: "Yes: the model scores {{ evergreen_as_predicted.value }} with evergreen, {{ perennial_as_predicted.value }} with perennial and {{ lru_as_predicted.value }} with LRU."
      quirks:
        written_for: c27fbc PFPPP
        text: "Yes: after a return, owned memory is at least {{ split_survives.lead }} usage-driven memory. A side prediction, that compression forgets more slowly than eviction, fails."
      quirks_predicted:
        written_for: 6e4e74 PPPP
        text: "Yes, for the gap between owned memory and LRU: nichemem is {{ nichemem_unaided_none.lead }} it when nothing can be guessed."
      quirks_silence:
        written_for: 16b3df PFF
        text: "Under nichemem and evergreen, yes. Under perennial, no: success on a return is {{ survives_episodes.value }}, and {{ survives_clutter.value }} with clutter."
      quirks_perennial:
        written_for: b5ddcd PI
        text: "Not shown. It is at least {{ keeps_dormant_skills.lead }} LRU after a return, but overall at worst {{ keeps_up.lead }} {{ keeps_up.rival }}."
      quirks_evergreen:
        written_for: 51f7d1 PP
        text: "Yes: it is {{ ahead_of_perennial.lead }} perennial, and at worst {{ keeps_up.lead }} another rival."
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
        written_for: 7dd541 IIFP
        text: "Not shown, on {{ seeds }} seeds. Its whole bank is {{ the_whole_bank_gains.lead }} the one kept by rules, and asked to select, it stays silent."
      crafter_player:
        written_for: 5cf0ed IFP
        text: "No: with or without memory, its share of the achievements is {{ it_unlocks_something.value }}."
