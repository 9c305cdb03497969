# Run by name. It takes about 15 CPU-minutes.
#
# How the rivals were chosen: the 16 other built-in policies of the time that had a budget, no
# privilege and any memory ran these scenarios on seed 1000. So did the two best of 16 settings of
# learned_utility, recency_importance, structural_decay and s3_fifo, which were tried on 12
# scenarios. The rivals are the six with the best mean `overall` (0.860 to 0.893), and three more:
# nichemem, untuned; quota, which often leads at 19,200; and lru, which is level with the best on
# `cyclic` under drift. The best policy left out was s3_fifo, at 0.833.
question: Is one policy safe to choose on every schedule, at every budget and under every stress?
world: cycle
grid:
  policy:
    - perennial
    - nichemem
    - {type: learned_utility, name: utility_per_token, per_token: true, horizon: 3}
    - {type: recency_importance, name: recency_tuned, half_life_days: 0.3}
    - skills_first
    - structural_decay
    - regime_banks
    - recency_importance
    - quota
    - lru
  schedule:
    - cyclic
    - shuffled
    - graded
    - zipf
    - overlapping
    - {type: calendar, years: 2}
    - {type: log, name: tickets, path: ../logs/generated_tickets.csv}
  budget: [2400, 4800, 19200]
  world:
    - {name: no stress}
    - {name: clutter 0.3, clutter: 0.3}
    - {name: label noise 0.2, label_noise: 0.2}
    - {name: drift 1, drift: 1}
  seed: 12
gates:
  never_far_behind:
    metric: overall
    policy: perennial
    versus: &rivals
      [nichemem, utility_per_token, recency_tuned, skills_first, structural_decay, regime_banks,
       recency_importance, quota, lru]
    test: greater
    margin: -0.02
  keeps_dormant_skills:
    metric: post_reactivation
    policy: perennial
    versus: *rivals
    test: greater
    margin: -0.02
    where: {world: no stress, budget: 4800} # `tickets` is generated too
  ahead_under_label_noise:
    metric: overall
    policy: perennial
    versus: nichemem
    test: greater
    margin: 0.1
    where: {world: label noise 0.2, budget: 4800}
  # On the other three schedules, even `belady`, which knows the future, leads `nichemem` by less
  # than these two margins on tuning seeds.
  ahead_under_clutter:
    metric: overall
    policy: perennial
    versus: nichemem
    test: greater
    margin: 0.1
    where: {world: clutter 0.3, budget: 4800, schedule: &even [cyclic, shuffled, graded, overlapping]}
  ahead_on_a_tight_budget:
    metric: overall
    policy: perennial
    versus: nichemem
    test: greater
    margin: 0.05
    where: {world: no stress, budget: 2400, schedule: *even}
figures:
  gap:
    type: gap
    y: overall
    title: Only perennial stays near the best on every schedule, budget and stress
  gap_on_return:
    type: gap
    y: post_reactivation
    title: Just after a long silence, perennial has the smallest worst gap, but trails on tight budgets
  margins:
    type: gates
    gates: [ahead_under_label_noise, ahead_under_clutter, ahead_on_a_tight_budget]
    title: perennial leads untuned NicheMem by the registered margins, on these schedules
