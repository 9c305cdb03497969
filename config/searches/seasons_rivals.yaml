# The spaces from which the rivals of the study keeping_tools were chosen.
question: How much does tuning raise each rival of the study keeping_tools?
world: {type: questions, pool: "data:metatool", filler: "data:curl"}
grid:
  policy:
    - lru
    - ttl
    - {type: decayed_counts, half_life: 1000, writing: 0.1, fast: 3}
    - new_words
    - {type: new_words, name: one_rule, use: true, size_power: 0.75, grace: 50}
  schedule: {type: cyclic, visit: 80, cycles: 3}
  budget: 1200
  seed: {from: 100, count: 24}
tune:
  metric: overall
  trials: 16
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
