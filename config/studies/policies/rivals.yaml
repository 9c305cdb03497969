# Every setting here, and each default of the first two policies, was tuned. Each policy got at most
# 24 trials, one parameter at a time. A trial was the mean `overall` of six scenarios on seeds 1000
# to 1005: three schedules, label noise, and two levels of drift. lru and skills_first have nothing
# to tune. config/searches/rivals_search.yaml has the same spaces, but another sampler and nine
# scenarios, so its figures differ.
#
# Tuning raised structural_decay from 0.856 to 0.914, by never ageing skills, and did the same on
# the wall clock. It raised regime_banks from 0.855 to 0.905, with three of four values at the ends
# of their ranges, and nichemem from 0.882 to 0.898, by pinning late at 9.5 calls a task. The two
# `blind` policies gained under 0.01. They were tuned apart, so they also differ in `smoothing` and
# `renewal`. The tuned gate lies below the queries' jitter, so that clock ticks on nearly every
# task.
#
# The budget holds every skill and there is no clutter, so keeping all skills is nearly optimal.
question: Do change detection and a structural clock make better memories than ownership or LRU?
world: cycle
grid:
  policy:
    - regime_banks
    - structural_decay
    - nichemem
    - {type: nichemem, name: nichemem_tuned, modules: 24, learning_rate: 0.15, pin_above: 0.99}
    - lru
    - skills_first
    # One lifetime for both kinds, as in the published score, so that the clock decides.
    - type: structural_decay
      name: blind_structural
      skill_lifetime: 10
      episode_lifetime: 10
      renewal: true
      gate: 0.2
    - type: structural_decay
      name: blind_wall
      clock: wall
      skill_lifetime: 100
      episode_lifetime: 100
      smoothing: 0.1
  schedule: [shuffled, zipf]
  world:
    - {name: dormancy}
    - {name: label noise, label_noise: 0.2}
    - {name: drift, drift: 1}
  budget: 4800
  seed: 24
gates:
  keep_dormant_skills:
    metric: post_reactivation
    policy: [regime_banks, structural_decay]
    versus: lru
    where: {world: dormancy}
    test: greater
    margin: 0.3
  match_ownership_without_labels:
    metric: post_reactivation
    policy: [regime_banks, structural_decay]
    versus: nichemem
    where: {world: dormancy}
    test: equivalent
    margin: 0.05
  lead_under_label_noise:
    metric: overall
    policy: [regime_banks, structural_decay]
    versus: [nichemem, nichemem_tuned, lru]
    where: {world: label noise}
    test: greater
  hold_up_under_drift:
    metric: post_reactivation
    policy: [regime_banks, structural_decay]
    versus: lru
    where: {world: drift}
    test: greater
    margin: -0.05
  beat_the_plain_control:
    metric: overall
    policy: [regime_banks, structural_decay]
    versus: skills_first
    test: greater
    margin: 0.01
  the_clock_matters:
    metric: overall
    policy: blind_structural
    versus: blind_wall
    test: greater
    margin: 0.01
figures:
  success:
    type: metric
    y: [post_reactivation, overall]
    by: world
    title: Success under dormancy, label noise and drift
