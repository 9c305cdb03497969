# The spaces from which the rivals of the study keeping_conversations were chosen.
question: How much does tuning raise each rival of the study keeping_conversations?
world: {type: questions, top_k: 10}
grid:
  policy:
    - lru
    - ttl
    - {type: decayed_counts, half_life: 10000, size_power: 0}
    - new_words
    - {type: new_words, name: one_rule, use: true, size_power: 0.75}
  schedule: {type: logs, name: seven conversations, paths: ["data:locomo_4", "data:locomo_5", "data:locomo_6", "data:locomo_7", "data:locomo_8", "data:locomo_9", "data:locomo_10"]}
  budget: 4800
  seed: 7
tune:
  metric: overall
  trials: 16
  schedule: {type: logs, name: three conversations, paths: ["data:locomo_1", "data:locomo_2", "data:locomo_3"]}
  seed: 3
  spaces:
    ttl: {days: [7, 30, 180, 3650]}
    decayed_counts:
      half_life: {from: 20, to: 10000, log: true}
      fast: {from: 0.3, to: 10, log: true}
      slow: {from: 0.03, to: 1, log: true}
      writing: {from: 0.05, to: 1}
      size_power: {from: 0, to: 1}
    new_words: {size_power: [0.25, 0.5, 0.75, 1]}
    one_rule:
      size_power: {from: 0.25, to: 1}
      grace: {from: 0.3, to: 300, log: true}
      least_cosine: {from: 0.2, to: 0.6}
