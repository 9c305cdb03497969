# `cycle`, on the streams of the study `quirks`. The rates and sizes were measured with the same model
# on other streams. The gates were written once the real model's results were known.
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
    - perennial
    - no_memory
  schedule: {type: shuffled, visit: 6, cycles: 4}
  budget: 200
  world: # `overall` of no_memory, and `success_with_note` over the other policies
    - {name: guessable 0, p_without: 0, p_with: 0.955}
    - {name: guessable 0.6, p_without: 0.56, p_with: 0.95}
  seed: {from: 500, count: 10}
gates: # each simulated gap is to lie in the real model's 95% interval
  quota_unaided_none: &gap
    {metric: post_reactivation, test: threshold, policy: quota, versus: lru,
     where: {world: guessable 0}, at_least: 0.605, at_most: 0.778}
  nichemem_unaided_none: {<<: *gap, policy: nichemem, at_least: 0.599, at_most: 0.796}
  quota_unaided_half: &later {<<: *gap, where: {world: guessable 0.6}, at_least: 0.187, at_most: 0.376}
  nichemem_unaided_half: {<<: *later, policy: nichemem, at_least: 0.218, at_most: 0.346}
figures:
  success:
    type: metric
    y: [post_reactivation, active]
    title: Given the real model's rates, the simulation also has usage-driven memory fail after a return
