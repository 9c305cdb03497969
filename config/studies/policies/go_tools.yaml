# All the skills would take 62,160 tokens. quota spreads its budget over families that never come
# back. nichemem and oracle lock out every family that arrives once memory is full, so the oracle is
# no ceiling here. More room makes lru worse at active work, because a busy family's old episodes
# crowd its skills out of the context.
question: On the real history of golang/tools, with far more skills than fit, does owned memory still lead?
world: cycle
grid:
  policy: [lru, usage_compress, score_decay, learned_utility, quota, nichemem, skills_first, oracle, unbounded, no_memory]
  schedule: {type: log, name: golang/tools, path: "data:go_tools_commits"}
  budget: [4800, 19200]
  seed: 24
gates:
  # The first three are what NicheMem's thesis implies.
  ownership_retains:
    metric: post_reactivation_learned
    policy: [quota, nichemem]
    versus: lru
    test: greater
    margin: 0.05
  no_cost_to_active_work:
    metric: active
    policy: [quota, nichemem]
    versus: lru
    test: greater
    margin: -0.05
  ownership_is_ahead_overall:
    metric: overall
    policy: [quota, nichemem]
    versus: lru
    test: greater
  skills_first_is_ahead_overall:
    metric: overall
    policy: skills_first
    versus: [lru, quota, nichemem]
    test: greater
figures:
  retention:
    type: curve
    curve: retention_learned
    title: Retention on the golang/tools history, where the skills do not fit
  recovery:
  tradeoff:
