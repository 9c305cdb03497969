# How much `floors: false` loses depends on how long a module's need is remembered, which is our
# choice. With `need_half_life: 300` in place of 100, most of the loss is gone.
question: Which of NicheMem's parts keep the dormant skills?
world: cycle
grid:
  policy:
    - nichemem
    - {type: nichemem, name: no_floors, floors: false}
    - {type: nichemem, name: no_floors_slow_need, floors: false, need_half_life: 300}
    - {type: nichemem, name: no_pinning, pinning: false}
    - {type: nichemem, name: no_exclusion, exclusion: false}
    - {type: nichemem, name: unweighted, weighted: false}
    - {type: nichemem, name: staleness_trigger, staleness: true}
    - lru
  schedule: [cyclic, shuffled]
  budget: 4800
  seed: 24
gates:
  need_starves_the_dormant:
    metric: post_reactivation
    policy: no_floors
    versus: nichemem
    test: less
    margin: -0.05
    published:
      source: NicheMem
      claim: 12. Budget that follows need starves dormant niches
      figure: 15 points
  other_parts_leave_retention_alone:
    metric: post_reactivation
    policy: [no_pinning, no_exclusion, unweighted, staleness_trigger]
    versus: nichemem
    test: equivalent
    margin: 0.05
  pinning_and_exclusion_save_calls:
    metric: calls_per_task
    policy: [no_pinning, no_exclusion]
    versus: nichemem
    test: greater
figures:
  ablations:
    type: metric
    title: The floors keep the skills; the other parts change only the calls
    y: [post_reactivation, calls_per_task]
    by: schedule
