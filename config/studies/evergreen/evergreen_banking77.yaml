# It needs the `models` extra. No policy had run on the test file when this was registered. The rivals
# are the winners of config/searches/banking77_search.yaml.
question: On unseen customer queries, in seasons, does a bounded evergreen match unlimited memory, and beat every rival?
world: {type: cases, pool: "data:banking77_test", answer_column: category, families: 11}
grid:
  policy:
    - evergreen
    - {type: evergreen, name: evergreen unmerged, merge: false} # as if no answer were ever repeated
    - unlimited
    - lru
    - fifo
    - lfu
    - random
    - skills_first
    - quota
    - perennial
    - {type: ttl, days: 5.402}
    - {type: s3_fifo, small_share: 0.2325, promote_after: 3}
    - {type: usage_compress, share: 0.7075, min_tokens: 15}
    - {type: summarise_oldest, trigger: 0.9, target: 0.603, min_tokens: 19}
    - {type: score_decay, survival: 0.4349, period: 15}
    - {type: learned_utility, horizon: 63, persistence: 0.9, per_token: true}
    - {type: recency_importance, recency: 0.3582, importance: 0.2841, half_life_days: 2.735}
    - {type: structural_decay, skill_lifetime: 44730, episode_lifetime: 153, similarity: 0.265, renewal: true}
    - {type: regime_banks, spread: 0.975, hazard: 0.002476, skip_above: 0}
    - {type: nichemem, modules: 6, learning_rate: 0.6, staleness: false, floors: true}
    - {type: helped_lru, after_success: true, distinct: true}
    - {type: helped_lfu, after_success: false, distinct: true, per_token: false}
    - {type: forgetting_curve, after_success: false, distinct: false, half_life: 430.9, clock: tasks, use: helped}
    - {type: w_tinylfu, window: 0.7247, protected: 0.2, sample: 1, by_answer: false}
    - {type: balanced_reservoir, recent: true, distinct: true}
    - {type: drop_redundant, same_answer: false, threshold: 0.5587, distinct: true}
  schedule: {type: cyclic, name: seasons, visit: 80, cycles: 3}
  budget: [1200, 4800, 19200]
  world.feedback: [notes, outcome, none]
  seed: 6
gates:
  matches_unlimited:
    metric: overall
    policy: evergreen
    versus: unlimited
    where: &usual {budget: 4800, world.feedback: notes}
    test: greater
    margin: -0.02
  ahead_of_every_rival:
    metric: overall
    policy: evergreen
    versus: &rivals
      [lru, fifo, lfu, random, skills_first, quota, perennial, ttl, s3_fifo, usage_compress,
      summarise_oldest, score_decay, learned_utility, recency_importance, structural_decay,
      regime_banks, nichemem, helped_lru, helped_lfu, forgetting_curve, w_tinylfu,
      balanced_reservoir, drop_redundant]
    where: *usual
    test: greater
    margin: 0.04
  ahead_on_returns:
    metric: post_reactivation
    policy: evergreen
    versus: perennial
    where: *usual
    test: greater
    margin: 0.08
  never_far_behind: {metric: overall, policy: evergreen, versus: *rivals, test: greater, margin: -0.02}
figures:
  hits:
    type: metric
    x: budget
    y: [overall, post_reactivation]
    where: {world.feedback: notes, policy: [evergreen, evergreen unmerged, unlimited, recency_importance, perennial, lru]}
    title: "On Banking77, evergreen leads overall, and trails unlimited memory on returns"
tuned:
  lru: untuned
  fifo: untuned
  lfu: untuned
  random: untuned
  skills_first: untuned
  quota: untuned
  perennial: untuned
  ttl: {space: {days: {from: 1, to: 3000, log: true}}, metric: overall, direction: maximize, trials: 24, tried: 24, failed: 0, seeds: [1000], over: {world: {type: cases, pool: 'data:banking77_train', answer_column: category, families: 11}, schedule: {type: cyclic, name: seasons, visit: 80, cycles: 3}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.808712, best_score: 0.854167, best: {days: 5.402}, checksum: 3b885230e3c96ae0}
  s3_fifo: {space: {small_share: {from: 0.02, to: 0.95}, promote_after: [1, 2, 3]}, metric: overall, direction: maximize, trials: 24, tried: 24, failed: 0, seeds: [1000], over: {world: {type: cases, pool: 'data:banking77_train', answer_column: category, families: 11}, schedule: {type: cyclic, name: seasons, visit: 80, cycles: 3}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.819697, best_score: 0.850758, best: {small_share: 0.2325, promote_after: 3}, checksum: 1889c055a4f19af6}
  usage_compress: {space: {share: {from: 0.01, to: 1, log: true}, min_tokens: {from: 2, to: 20}}, metric: overall, direction: maximize, trials: 24, tried: 24, failed: 0, seeds: [1000], over: {world: {type: cases, pool: 'data:banking77_train', answer_column: category, families: 11}, schedule: {type: cyclic, name: seasons, visit: 80, cycles: 3}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.80947, best_score: 0.830303, best: {share: 0.7075, min_tokens: 15}, checksum: 2b408e9186ea49ed}
  summarise_oldest: {space: {trigger: [0.9, 1], target: {from: 0.6, to: 0.9}, min_tokens: {from: 2, to: 20}}, metric: overall, direction: maximize, trials: 24, tried: 24, failed: 0, seeds: [1000], over: {world: {type: cases, pool: 'data:banking77_train', answer_column: category, families: 11}, schedule: {type: cyclic, name: seasons, visit: 80, cycles: 3}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.823106, best_score: 0.826894, best: {trigger: 0.9, target: 0.603, min_tokens: 19}, checksum: a0f02b97145c99d9}
  score_decay: {space: {survival: {from: 0.3, to: 1}, period: {from: 5, to: 1000, log: true}}, metric: overall, direction: maximize, trials: 24, tried: 24, failed: 0, seeds: [1000], over: {world: {type: cases, pool: 'data:banking77_train', answer_column: category, families: 11}, schedule: {type: cyclic, name: seasons, visit: 80, cycles: 3}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.844697, best_score: 0.848106, best: {survival: 0.4349, period: 15}, checksum: f1038febfee7cf06}
  learned_utility: {space: {horizon: {from: 3, to: 100, log: true}, persistence: [0.9, 0.99, 1], per_token: [false, true]}, metric: overall, direction: maximize, trials: 24, tried: 24, failed: 0, seeds: [1000], over: {world: {type: cases, pool: 'data:banking77_train', answer_column: category, families: 11}, schedule: {type: cyclic, name: seasons, visit: 80, cycles: 3}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.804545, best_score: 0.835985, best: {horizon: 63, persistence: 0.9, per_token: true}, checksum: d660097e9cf4d1f3}
  recency_importance: {space: {recency: {from: 0, to: 0.5}, importance: {from: 0, to: 0.3}, half_life_days: {from: 0.1, to: 1000, log: true}}, metric: overall, direction: maximize, trials: 24, tried: 24, failed: 0, seeds: [1000], over: {world: {type: cases, pool: 'data:banking77_train', answer_column: category, families: 11}, schedule: {type: cyclic, name: seasons, visit: 80, cycles: 3}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.845833, best_score: 0.90303, best: {recency: 0.3582, importance: 0.2841, half_life_days: 2.735}, checksum: dd6d2220a8be476a}
  structural_decay: {space: {skill_lifetime: {from: 1, to: 100000, log: true}, episode_lifetime: {from: 0.1, to: 1000, log: true}, similarity: {from: 0, to: 0.6}, renewal: [false, true]}, metric: overall, direction: maximize, trials: 24, tried: 24, failed: 0, seeds: [1000], over: {world: {type: cases, pool: 'data:banking77_train', answer_column: category, families: 11}, schedule: {type: cyclic, name: seasons, visit: 80, cycles: 3}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.833333, best_score: 0.870833, best: {skill_lifetime: 44730, episode_lifetime: 153, similarity: 0.265, renewal: true}, checksum: b9dd8a4b9c942e02}
  regime_banks: {space: {spread: {from: 0.3, to: 0.99}, hazard: {from: 0.001, to: 0.5, log: true}, skip_above: [0, 0.15, 0.3]}, metric: overall, direction: maximize, trials: 24, tried: 24, failed: 0, seeds: [1000], over: {world: {type: cases, pool: 'data:banking77_train', answer_column: category, families: 11}, schedule: {type: cyclic, name: seasons, visit: 80, cycles: 3}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.718939, best_score: 0.860227, best: {spread: 0.975, hazard: 0.002476, skip_above: 0}, checksum: 129ae12f5d66a802}
  nichemem: {space: {modules: {from: 1, to: 12}, learning_rate: [0.6, 1.2, 5], staleness: [false, true], floors: [false, true]}, metric: overall, direction: maximize, trials: 24, tried: 24, failed: 0, seeds: [1000], over: {world: {type: cases, pool: 'data:banking77_train', answer_column: category, families: 11}, schedule: {type: cyclic, name: seasons, visit: 80, cycles: 3}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.806439, best_score: 0.809848, best: {modules: 6, learning_rate: 0.6, staleness: false, floors: true}, checksum: 3568677275ff6675}
  helped_lru: {space: {after_success: [false, true], distinct: [false, true]}, metric: overall, direction: maximize, trials: 24, tried: 4, failed: 0, seeds: [1000], over: {world: {type: cases, pool: 'data:banking77_train', answer_column: category, families: 11}, schedule: {type: cyclic, name: seasons, visit: 80, cycles: 3}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.812879, best_score: 0.852273, best: {after_success: true, distinct: true}, checksum: 7347c13c494fe572}
  helped_lfu: {space: {after_success: [false, true], distinct: [false, true], per_token: [false, true]}, metric: overall, direction: maximize, trials: 24, tried: 8, failed: 0, seeds: [1000], over: {world: {type: cases, pool: 'data:banking77_train', answer_column: category, families: 11}, schedule: {type: cyclic, name: seasons, visit: 80, cycles: 3}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.406818, best_score: 0.869697, best: {after_success: false, distinct: true, per_token: false}, checksum: 56e1e18b60bbb71d}
  forgetting_curve: {space: {after_success: [false, true], distinct: [false, true], half_life: {from: 1, to: 1000, log: true}, clock: [days, tasks], use: [shown, helped]}, metric: overall, direction: maximize, trials: 24, tried: 24, failed: 0, seeds: [1000], over: {world: {type: cases, pool: 'data:banking77_train', answer_column: category, families: 11}, schedule: {type: cyclic, name: seasons, visit: 80, cycles: 3}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.770833, best_score: 0.864394, best: {after_success: false, distinct: false, half_life: 430.9, clock: tasks, use: helped}, checksum: de8e942b8b89f42d}
  w_tinylfu: {space: {window: {from: 0.01, to: 0.99}, protected: [0.2, 0.8], sample: {from: 1, to: 30, log: true}, by_answer: [false, true]}, metric: overall, direction: maximize, trials: 24, tried: 24, failed: 0, seeds: [1000], over: {world: {type: cases, pool: 'data:banking77_train', answer_column: category, families: 11}, schedule: {type: cyclic, name: seasons, visit: 80, cycles: 3}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.735227, best_score: 0.822348, best: {window: 0.7247, protected: 0.2, sample: 1, by_answer: false}, checksum: 741581981acccb89}
  balanced_reservoir: {space: {recent: [false, true], distinct: [false, true]}, metric: overall, direction: maximize, trials: 24, tried: 4, failed: 0, seeds: [1000], over: {world: {type: cases, pool: 'data:banking77_train', answer_column: category, families: 11}, schedule: {type: cyclic, name: seasons, visit: 80, cycles: 3}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.863258, best_score: 0.87197, best: {recent: true, distinct: true}, checksum: d9f50e7b50d0e2dd}
  drop_redundant: {space: {same_answer: [false, true], threshold: {from: 0, to: 1}, distinct: [false, true]}, metric: overall, direction: maximize, trials: 24, tried: 24, failed: 0, seeds: [1000], over: {world: {type: cases, pool: 'data:banking77_train', answer_column: category, families: 11}, schedule: {type: cyclic, name: seasons, visit: 80, cycles: 3}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.868939, best_score: 0.870455, best: {same_answer: false, threshold: 0.5587, distinct: true}, checksum: 8e1b8d220532c49d}
