# It needs a model server: see docs/reference/models.md.
# All ten notes take about 116 tokens, so they fit in the budget with five episodes.
question: Does the split between usage-driven and owned memory survive a real, frozen model?
world:
  type: quirks
  model: HuggingFaceTB/SmolLM2-135M-Instruct
  revision: 12fd25f77366fa6b3b4b768ec3050bf629380bac
grid:
  policy:
    - lru
    - {type: usage_compress, min_tokens: 3} # a quarter of a note, as in `cycle`
    - quota
    - {type: nichemem, modules: 5}
    - skills_first
    - perennial
    - evergreen
    - no_memory
  schedule: {type: shuffled, visit: 6, cycles: 4}
  budget: 200
  world.guessable: [0, 0.6]
  seed: {from: 500, count: 10}
gates:
  split_survives:
    metric: post_reactivation
    policy: &owned [quota, nichemem]
    versus: &usage_driven [lru, usage_compress]
    test: greater
    published:
      source: NicheMem, predicted
      claim: 1. The split between usage-driven and owned memory survives a real model
      figure: not run
  reclaiming_sets_the_pace:
    metric: post_reactivation
    policy: usage_compress
    versus: lru
    where: {world.guessable: 0}
    test: greater
    margin: 0.05
    published:
      source: NicheMem, predicted
      claim: 2. How a store reclaims room sets how fast it forgets (compression more slowly than eviction)
      figure: not run
  gap_shrinks:
    metric: post_reactivation
    policy: *owned
    versus: lru
    where: {world.guessable: 0.6}
    minus: {world.guessable: 0}
    test: less
    published:
      source: NicheMem, predicted
      claim: 3. The gap shrinks as the model's unaided success rises
      figure: not run
  no_cost_to_active_work:
    metric: active
    policy: *owned
    versus: lru
    test: greater
    margin: -0.05
  ownership_is_not_needed:
    metric: post_reactivation
    policy: [skills_first, perennial, evergreen]
    versus: lru
    test: greater
  perennial_keeps_up: &keeps_up # wider than the arena's 2 points, which 10 short streams could not show
    {metric: overall, policy: perennial, versus: [lru, quota, nichemem, skills_first], test: greater, margin: -0.05}
  evergreen_keeps_up: {<<: *keeps_up, policy: evergreen}
figures:
  success:
    type: metric
    y: [post_reactivation, active]
    title: With a real model too, usage-driven memory fails after a return, and not on active work
  retention:
    type: curve
    curve: retention
    title: After ten tasks of silence, LRU is no better than no memory
  rates:
    type: metric
    y: success_with_note
    title: Given the note, the model makes the right call about nine times in ten or more
