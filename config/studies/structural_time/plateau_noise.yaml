question: How still must the context be for a structural clock to lead?
world: plateau
grid:
  policy: [wall_clock, structural_embedding, structural_full, similarity_only]
  schedule: {type: plateaus, length: 150}
  world.context_noise: [0.00001, 0.00003, 0.0001, 0.0003, 0.001, 0.01]
  budget: 25
  seed: 24
gates:
  # 5 points is the lead that the published experiment asked for.
  leads_when_still:
    metric: recall
    policy: structural_embedding
    versus: wall_clock
    where: {world.context_noise: [0.00001, 0.00003, 0.0001]}
    test: greater
    margin: 0.05
  level_under_jitter:
    metric: recall
    policy: structural_embedding
    versus: wall_clock
    where: {world.context_noise: [0.001, 0.01]}
    test: equivalent
    margin: 0.05
  # If this holds, no clock can beat having none, and recall cannot show that a clock is useful.
  no_clock_is_perfect:
    metric: recall
    policy: similarity_only
    test: threshold
    statistic: min
    at_least: 1
figures:
  recall:
    type: metric
    x: world.context_noise
    y: recall
    title: A little jitter in the context leaves structural clocks no better than counting steps
