# It needs the `models` extra. Each seed draws 60 of MetaTool's tools and their requests. The tuning
# seeds drew from the same pool. Every arm has the same search and merging. The rivals are the
# winners of config/searches/seasons_rivals.yaml.
question: On tools that come in seasons, with no feedback, does evergreen keep as much as the best rival?
world: {type: questions, pool: "data:metatool", filler: "data:curl"}
grid:
  policy:
    - evergreen
    - unlimited
    - clairvoyant
    - lru
    - fifo
    - first_written
    - lfu
    - {type: ttl, days: 30}
    - {type: decayed_counts, half_life: 1000, writing: 0.1, fast: 3, slow: 0.3, size_power: 1}
    - {type: new_words, size_power: 0.25}
    - {type: new_words, name: one_rule, use: true, size_power: 0.5628, grace: 43.46, least_cosine: 0.2}
  schedule: {type: cyclic, visit: 80, cycles: 3}
  budget: [1200, 2400, 4800]
  seed: {from: 100, count: 24}
gates:
  near_the_best_rival:
    metric: overall
    policy: evergreen
    versus: [lru, fifo, first_written, lfu, ttl, decayed_counts, new_words, one_rule]
    test: greater
    margin: -0.02
  ahead_of_lru:
    metric: overall
    policy: evergreen
    versus: lru
    test: greater
    margin: 0.05
    where: {budget: 4800}
figures:
  kept:
    type: metric
    x: budget
    y: overall
    where: {policy: [evergreen, unlimited, lru, lfu, first_written, one_rule]}
    title: "On tools, evergreen is level with the best rival at each budget, and far above LRU"
  logs:
    type: metric
    x: seed
    y: overall
    where: {budget: 1200, policy: [evergreen, unlimited, lru, one_rule]}
    title: "At 1,200 tokens, evergreen leads LRU on each seed"
tuned:
  lru: untuned
  fifo: untuned
  first_written: untuned
  lfu: untuned
  ttl: {space: {days: [7, 30, 180, 3650]}, metric: overall, direction: maximize, trials: 16, tried: 4, failed: 0, seeds: [1000, 1001, 1002], shared_files: [filler, pool], over: {world: {type: questions, pool: 'data:metatool', filler: 'data:curl'}, schedule: {type: cyclic, visit: 80, cycles: 3}, budget: 1200}, sampler: Optuna 5.1.0, default_score: 0.400231, best_score: 0.400231, best: {days: 30}, checksum: 2632540462f96dd4}
  decayed_counts: {space: {half_life: {from: 20, to: 10000, log: true}, fast: {from: 0.3, to: 10, log: true}, slow: {from: 0.03, to: 1, log: true}, writing: {from: 0.05, to: 1}, size_power: {from: 0, to: 1}}, metric: overall, direction: maximize, trials: 16, tried: 16, failed: 0, seeds: [1000, 1001, 1002], shared_files: [filler, pool], over: {world: {type: questions, pool: 'data:metatool', filler: 'data:curl'}, schedule: {type: cyclic, visit: 80, cycles: 3}, budget: 1200}, sampler: Optuna 5.1.0, default_score: 0.782176, best_score: 0.782176, best: {half_life: 1000, fast: 3, slow: 0.3, writing: 0.1, size_power: 1}, checksum: c0811e2f549a48d5}
  new_words: {space: {size_power: [0.25, 0.5, 0.75, 1]}, metric: overall, direction: maximize, trials: 16, tried: 4, failed: 0, seeds: [1000, 1001, 1002], shared_files: [filler, pool], over: {world: {type: questions, pool: 'data:metatool', filler: 'data:curl'}, schedule: {type: cyclic, visit: 80, cycles: 3}, budget: 1200}, sampler: Optuna 5.1.0, default_score: 0.415046, best_score: 0.472917, best: {size_power: 0.25}, checksum: e708e45bf2ece836}
  one_rule: {space: {size_power: {from: 0.25, to: 1}, grace: {from: 0.3, to: 300, log: true}, least_cosine: {from: 0.2, to: 0.6}}, metric: overall, direction: maximize, trials: 16, tried: 16, failed: 0, seeds: [1000, 1001, 1002], shared_files: [filler, pool], over: {world: {type: questions, pool: 'data:metatool', filler: 'data:curl'}, schedule: {type: cyclic, visit: 80, cycles: 3}, budget: 1200}, sampler: Optuna 5.1.0, default_score: 0.797917, best_score: 0.804398, best: {size_power: 0.5628, grace: 43.46, least_cosine: 0.2}, checksum: c29c500a1840873c}
