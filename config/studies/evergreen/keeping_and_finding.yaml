# Exploratory: these are the tuning histories, on which evergreen, hybrid and the half-life of
# forgetting_curve were all tuned. It needs the `models` extra. With no search, a policy has its own.
question: How much of evergreen's lead comes from what it keeps, and how much from how it searches?
world: {type: cases, cluster_threshold: 0.1}
grid:
  policy:
    - evergreen
    - unlimited
    - lru
    - helped_lfu
    - {type: forgetting_curve, half_life: 430.9, clock: tasks, use: helped}
  schedule:
    type: logs
    name: six histories
    paths: ["data:curl", "data:redis", "data:tmux", "data:pytest", "data:youtube-dl", "data:cargo"]
  budget: [1200, 4800]
  world.search: [null, distinct, hybrid]
  world.merge: [false, true]
  seed: 6
figures:
  same_search:
    type: metric
    x: budget
    y: [overall, post_reactivation]
    where: {world.search: hybrid, world.merge: true}
    title: "With one search for all, evergreen barely leads its rivals, and trails most of them on returns at a tight budget"
  searches:
    type: metric
    x: world.search
    y: [overall, post_reactivation]
    where: {budget: 4800, world.merge: false}
    title: "Given hybrid in place of their own search (null), all the rivals gain, and unlimited memory leads"
