# It needs the `models` extra. No policy of this project had run on these seven of LoCoMo's
# conversations when this was registered, but a rough prototype had seen all ten. Every arm has the
# same search and merging. The rivals are the winners of config/searches/conversations_rivals.yaml.
question: On seven conversations, with no feedback, does evergreen keep as much as the best rival?
world: {type: questions, top_k: 10}
grid:
  policy:
    - evergreen
    - unlimited
    - clairvoyant
    - lru
    - fifo
    - first_written
    - lfu
    - {type: ttl, days: 180}
    - {type: decayed_counts, half_life: 270.7, size_power: 0.02739, fast: 3.316, slow: 0.06144, writing: 0.8842}
    - {type: new_words, size_power: 0.5}
    - {type: new_words, name: one_rule, use: true, size_power: 0.4767, grace: 0.8268, least_cosine: 0.2369}
  schedule:
    type: logs
    name: seven conversations
    paths:
      ["data:locomo_4", "data:locomo_5", "data:locomo_6", "data:locomo_7", "data:locomo_8",
       "data:locomo_9", "data:locomo_10"]
  budget: [2400, 4800, 9600]
  seed: 7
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
    margin: 0.12
    where: {budget: 4800}
figures:
  kept:
    type: metric
    x: budget
    y: overall
    where: {policy: [evergreen, unlimited, lru, first_written, one_rule]}
    title: "On conversations, evergreen keeps twice as much as LRU, and any budget loses much"
  logs:
    type: metric
    x: seed
    y: overall
    where: {budget: 4800, policy: [evergreen, unlimited, lru, one_rule]}
    title: "At 4,800 tokens, evergreen leads its rivals on each conversation"
tuned:
  lru: untuned
  fifo: untuned
  first_written: untuned
  lfu: untuned
  ttl: {space: {days: [7, 30, 180, 3650]}, metric: overall, direction: maximize, trials: 16, tried: 4, failed: 0, seeds: [0, 1, 2], logs: {locomo_1.csv: a45d82636e76cb5a7a6cbc97a03e11fc, locomo_2.csv: 5b030ef24478709328072cdf1d355369, locomo_3.csv: 81bd72690522e930096170a5cc5af3ab}, over: {world: {type: questions, top_k: 10}, schedule: {type: logs, name: three conversations, paths: ['data:locomo_1', 'data:locomo_2', 'data:locomo_3']}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.161314, best_score: 0.254482, best: {days: 180}, checksum: b0d629f89a834e3a}
  decayed_counts: {space: {half_life: {from: 20, to: 10000, log: true}, fast: {from: 0.3, to: 10, log: true}, slow: {from: 0.03, to: 1, log: true}, writing: {from: 0.05, to: 1}, size_power: {from: 0, to: 1}}, metric: overall, direction: maximize, trials: 16, tried: 16, failed: 0, seeds: [0, 1, 2], logs: {locomo_1.csv: a45d82636e76cb5a7a6cbc97a03e11fc, locomo_2.csv: 5b030ef24478709328072cdf1d355369, locomo_3.csv: 81bd72690522e930096170a5cc5af3ab}, over: {world: {type: questions, top_k: 10}, schedule: {type: logs, name: three conversations, paths: ['data:locomo_1', 'data:locomo_2', 'data:locomo_3']}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.254482, best_score: 0.266551, best: {half_life: 270.7, fast: 3.316, slow: 0.06144, writing: 0.8842, size_power: 0.02739}, checksum: 343b71854459d899}
  new_words: {space: {size_power: [0.25, 0.5, 0.75, 1]}, metric: overall, direction: maximize, trials: 16, tried: 4, failed: 0, seeds: [0, 1, 2], logs: {locomo_1.csv: a45d82636e76cb5a7a6cbc97a03e11fc, locomo_2.csv: 5b030ef24478709328072cdf1d355369, locomo_3.csv: 81bd72690522e930096170a5cc5af3ab}, over: {world: {type: questions, top_k: 10}, schedule: {type: logs, name: three conversations, paths: ['data:locomo_1', 'data:locomo_2', 'data:locomo_3']}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.444642, best_score: 0.444642, best: {size_power: 0.5}, checksum: 9fc57d7660924e4a}
  one_rule: {space: {size_power: {from: 0.25, to: 1}, grace: {from: 0.3, to: 300, log: true}, least_cosine: {from: 0.2, to: 0.6}}, metric: overall, direction: maximize, trials: 16, tried: 16, failed: 0, seeds: [0, 1, 2], logs: {locomo_1.csv: a45d82636e76cb5a7a6cbc97a03e11fc, locomo_2.csv: 5b030ef24478709328072cdf1d355369, locomo_3.csv: 81bd72690522e930096170a5cc5af3ab}, over: {world: {type: questions, top_k: 10}, schedule: {type: logs, name: three conversations, paths: ['data:locomo_1', 'data:locomo_2', 'data:locomo_3']}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.423298, best_score: 0.43744, best: {size_power: 0.4767, grace: 0.8268, least_cosine: 0.2369}, checksum: 539348618671d851}
