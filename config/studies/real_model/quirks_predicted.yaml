# `cycle`, with the rates and sizes that the study `quirks` measured, and the same streams.
# The rates come from the very run that is predicted, so this checks retrieval and eviction, and is
# no forecast.
question: Does the simulation, given a real model's rates of success, predict what memory does for it?
world:
  type: cycle
  families: 5
  rules: 2
  needs: 1
  follow_up: 0
  distil: 1
  top_k: 4
  dimensions: 384
  skill_tokens: 11
  episode_tokens: 16
  halving_fidelity: 0.001 # a cut note never helped
  dormancy: 12
  active_tasks: 3
  active_window: 6
grid:
  policy:
    - lru
    - {type: usage_compress, min_tokens: 3}
    - quota
    - {type: nichemem, modules: 5}
    - skills_first
    - no_memory
  schedule: {type: shuffled, visit: 6, cycles: 4}
  budget: 200
  world: # `overall` of no_memory, and `success_with_note` over the other policies
    - {name: guessable 0, p_without: 0, p_with: 0.955}
    - {name: guessable 0.6, p_without: 0.56, p_with: 0.95}
  seed: 10
gates: # each simulated gap is to lie in the real model's 95% interval
  quota_unaided_none: &gap
    {metric: post_reactivation, test: threshold, policy: quota, versus: lru,
     where: {world: guessable 0}, at_least: 0.557, at_most: 0.748}
  nichemem_unaided_none: {<<: *gap, policy: nichemem, at_least: 0.563, at_most: 0.772}
  quota_unaided_half: &later {<<: *gap, where: {world: guessable 0.6}, at_least: 0.189, at_most: 0.439}
  nichemem_unaided_half: {<<: *later, policy: nichemem, at_least: 0.290, at_most: 0.465}
figures:
  success:
    type: metric
    y: [post_reactivation, active]
    title: Given the real model's rates, the simulation also has usage-driven memory fail after a return
