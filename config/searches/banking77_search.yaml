# The spaces from which the rivals of the study `evergreen_banking77` were chosen.
question: How much does tuning raise each rival, on customer queries in seasons?
world: {type: cases, pool: "data:banking77_test", answer_column: category, families: 11}
grid:
  policy:
    [lru, fifo, lfu, random, skills_first, quota, perennial, ttl, s3_fifo, usage_compress,
     summarise_oldest, score_decay, learned_utility, recency_importance, structural_decay,
     regime_banks, nichemem, helped_lru, helped_lfu, forgetting_curve, w_tinylfu, balanced_reservoir,
     drop_redundant]
  schedule: {type: cyclic, name: seasons, visit: 80, cycles: 3}
  budget: 4800
  seed: 6
tune:
  metric: overall
  trials: 24
  world: {pool: "data:banking77_train"}
  seed: 1
  spaces:
    ttl: {days: {from: 1, to: 3000, log: true}}
    s3_fifo: {small_share: {from: 0.02, to: 0.95}, promote_after: [1, 2, 3]}
    usage_compress: {share: {from: 0.01, to: 1, log: true}, min_tokens: {from: 2, to: 20}}
    summarise_oldest: {trigger: [0.9, 1], target: {from: 0.6, to: 0.9}, min_tokens: {from: 2, to: 20}}
    score_decay: {survival: {from: 0.3, to: 1}, period: {from: 5, to: 1000, log: true}}
    learned_utility: {horizon: {from: 3, to: 100, log: true}, persistence: [0.9, 0.99, 1], per_token: &either [false, true]}
    recency_importance:
      recency: {from: 0, to: 0.5}
      importance: {from: 0, to: 0.3}
      half_life_days: {from: 0.1, to: 1000, log: true}
    structural_decay:
      skill_lifetime: {from: 1, to: 100000, log: true}
      episode_lifetime: {from: 0.1, to: 1000, log: true}
      similarity: {from: 0, to: 0.6}
      renewal: *either
    regime_banks: {spread: {from: 0.3, to: 0.99}, hazard: {from: 0.001, to: 0.5, log: true}, skip_above: [0, 0.15, 0.3]}
    # Not `pinning` or `pin_above`, which buy hits with more calls a task.
    nichemem: {modules: {from: 1, to: 12}, learning_rate: [0.6, 1.2, 5], staleness: *either, floors: *either}
    helped_lru: &helped {after_success: *either, distinct: *either}
    helped_lfu: {<<: *helped, per_token: *either}
    forgetting_curve: {<<: *helped, half_life: {from: 1, to: 1000, log: true}, clock: [days, tasks], use: [shown, helped]}
    w_tinylfu:
      window: {from: 0.01, to: 0.99}
      protected: [0.2, 0.8]
      sample: {from: 1, to: 30, log: true}
      by_answer: *either
    balanced_reservoir: {recent: *either, distinct: *either}
    drop_redundant: {same_answer: *either, threshold: {from: 0, to: 1}, distinct: *either}
