# It needs the `models` extra. These are the tuning histories: before this was registered, the
# means of lru, skills_first and perennial at 4,800 were known, and the labels' threshold was tuned
# on curl, for quota and for nichemem within its published 1.8 calls a task.
question: On six real git histories, does owned memory keep what usage-driven memory loses?
world: {type: cases, cluster_threshold: 0.1}
grid:
  policy: [lru, usage_compress, score_decay, learned_utility, quota, nichemem, fifo, skills_first, perennial, unlimited, clairvoyant]
  schedule:
    type: logs
    name: six histories
    paths: ["data:curl", "data:redis", "data:tmux", "data:pytest", "data:youtube-dl", "data:cargo"]
  budget: [1200, 4800, 19200]
  seed: 6
gates: # with the margins of `dissociation`
  ownership_retains:
    metric: post_reactivation
    policy: &owned [quota, nichemem]
    versus: [lru, usage_compress, score_decay, learned_utility]
    where: {budget: 4800}
    test: greater
    margin: 0.3
  ownership_retains_at_all:
    metric: post_reactivation
    policy: *owned
    versus: lru
    where: {budget: 4800}
    test: greater
  no_cost_to_active_work:
    metric: active
    policy: *owned
    versus: lru
    where: {budget: 4800}
    test: greater
    margin: -0.05
figures:
  retention:
    type: curve
    curve: retention
    where: {budget: 4800, policy: &shown [lru, quota, nichemem, perennial, unlimited, clairvoyant]}
    title: "On six git histories, only unlimited and clairvoyant keep a long-silent answer"
  hits: {type: metric, x: budget, y: [overall, post_reactivation], where: {policy: *shown}, title: Owned memory trails LRU overall at every budget}
