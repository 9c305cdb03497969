# Each change is made alone. Under `kind_noise`, an entry's size still gives away its true kind.
question: Do the main findings all survive a change in the world's own constants?
world: cycle
grid:
  policy: [lru, nichemem, skills_first]
  schedule: shuffled # strict turns would be LRU's worst case
  budget: 4800
  seed: 24
  world: # one change at a time, in each direction
    - {}
    - {p_without: 0.05}
    - {p_without: 0.6}
    - {p_without: 0.85}
    - {p_with: 0.6}
    - {p_with: 1}
    - {families: 6}
    - {families: 24}
    - {rules: 3}
    - {rules: 12}
    - {needs: 1}
    - {needs: 4}
    - {skill_tokens: 20}
    - {skill_tokens: 80}
    - {episode_tokens: 10}
    - {episode_tokens: 320}
    - {follow_up: 0}
    - {follow_up: 0.8}
    - {distil: 0.2}
    - {distil: 1}
    - {top_k: 3}
    - {top_k: 24}
    - {dimensions: 8}
    - {dimensions: 256}
    - {query_noise: 0}
    - {query_noise: 3}
    - {rule_weight: 0.2}
    - {rule_weight: 2}
    - {lesson_after_success: false}
    - {stable_keys: false}
    - {kind_noise: 0.1}
gates:
  owned_retains_more:
    metric: post_reactivation
    policy: nichemem
    versus: lru
    test: greater
    margin: 0.05
  no_cost_to_active_work:
    metric: active
    policy: nichemem
    versus: lru
    test: greater
    margin: -0.05
  owned_is_ahead_overall:
    metric: overall
    policy: nichemem
    versus: lru
    test: greater
  skills_first_keeps_up:
    metric: overall
    policy: skills_first
    versus: nichemem
    test: greater
    margin: -0.02
figures:
  sensitivity:
    type: gates
    title: Four findings, under one change of a constant at a time
