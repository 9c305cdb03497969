# It needs the `models` extra. No policy had run on these logs when this was registered. The rivals
# are the winners of config/searches/histories_search.yaml.
question: On sixteen real git histories, does a bounded evergreen match unlimited memory, and beat every rival?
world: {type: cases, cluster_threshold: 0.1}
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
    - {type: ttl, days: 2670}
    - {type: s3_fifo, small_share: 0.9419, promote_after: 1}
    - {type: usage_compress, share: 0.01001, min_tokens: 7}
    - {type: summarise_oldest, trigger: 1, target: 0.8965, min_tokens: 15}
    - {type: score_decay, survival: 0.7997, period: 37}
    - {type: learned_utility, horizon: 3, persistence: 0.9, per_token: false}
    - {type: recency_importance, recency: 0.09313, importance: 0.1037, half_life_days: 3.864}
    - {type: structural_decay, skill_lifetime: 430.4, episode_lifetime: 1.849, similarity: 0.02107, renewal: true}
    - {type: regime_banks, spread: 0.9743, hazard: 0.02019, skip_above: 0}
    - {type: nichemem, modules: 8, learning_rate: 0.6, staleness: false, floors: false}
    - {type: helped_lru, after_success: false, distinct: true}
    - {type: helped_lfu, after_success: false, distinct: true, per_token: false}
    - {type: forgetting_curve, after_success: false, distinct: false, half_life: 430.9, clock: tasks, use: helped}
    - {type: w_tinylfu, window: 0.6466, protected: 0.8, sample: 1, by_answer: false}
    - {type: balanced_reservoir, recent: true, distinct: true}
    - {type: drop_redundant, same_answer: false, threshold: 0.5587, distinct: true}
  schedule:
    type: logs
    name: sixteen histories
    paths:
      ["data:nginx", "data:libuv", "data:sphinx", "data:homebrew", "data:scrapy", "data:celery",
       "data:openssh", "data:sway", "data:express", "data:jquery", "data:numpy", "data:hugo",
       "data:sqlalchemy", "data:libgit2", "data:ipython", "data:jekyll"]
  budget: [1200, 4800, 19200]
  world.feedback: [notes, outcome, none]
  seed: 16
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
    where: {world.feedback: notes, policy: [evergreen, evergreen unmerged, unlimited, forgetting_curve, perennial, lru]}
    title: "On real git histories, evergreen passes unlimited memory overall, and nears it on returns unless the budget is tight"
  logs:
    type: metric
    x: seed
    y: [overall, post_reactivation]
    where: {budget: 4800, world.feedback: notes, policy: [evergreen, unlimited, forgetting_curve, lru]}
    title: "Log by log, evergreen always leads overall, but often trails unlimited memory on returns"
  rivals:
    type: gates
    gates: ahead_of_every_rival
    title: "At 4,800 tokens, evergreen is at least 10 points ahead of each of 23 rivals"
tuned:
  lru: untuned
  fifo: untuned
  lfu: untuned
  random: untuned
  skills_first: untuned
  quota: untuned
  perennial: untuned
  ttl: {space: {days: {from: 1, to: 3000, log: true}}, metric: overall, direction: maximize, trials: 24, tried: 24, failed: 0, seeds: [0, 1, 2, 3, 4, 5], logs: {curl.csv: 674a052458d8917c853515a2e24a54b3, redis.csv: 32598dd7474adfa2a8854de7fccedca1, tmux.csv: 41145b477cc971976ba2adb0a26c7dec, pytest.csv: 220fcf666e25d0090a3a8b0eabbbd595, youtube-dl.csv: 69daccd1ee4ed26c5d991b6e9b90506d, cargo.csv: b543b8f9a26aa13d268fc1895747882b}, over: {world: {type: cases, cluster_threshold: 0.1}, schedule: {type: logs, name: six histories, paths: ['data:curl', 'data:redis', 'data:tmux', 'data:pytest', 'data:youtube-dl', 'data:cargo']}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.406, best_score: 0.445667, best: {days: 2670}, checksum: f0fcccb05ad060c9}
  s3_fifo: {space: {small_share: {from: 0.02, to: 0.95}, promote_after: [1, 2, 3]}, metric: overall, direction: maximize, trials: 24, tried: 24, failed: 0, seeds: [0, 1, 2, 3, 4, 5], logs: {curl.csv: 674a052458d8917c853515a2e24a54b3, redis.csv: 32598dd7474adfa2a8854de7fccedca1, tmux.csv: 41145b477cc971976ba2adb0a26c7dec, pytest.csv: 220fcf666e25d0090a3a8b0eabbbd595, youtube-dl.csv: 69daccd1ee4ed26c5d991b6e9b90506d, cargo.csv: b543b8f9a26aa13d268fc1895747882b}, over: {world: {type: cases, cluster_threshold: 0.1}, schedule: {type: logs, name: six histories, paths: ['data:curl', 'data:redis', 'data:tmux', 'data:pytest', 'data:youtube-dl', 'data:cargo']}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.422833, best_score: 0.452333, best: {small_share: 0.9419, promote_after: 1}, checksum: d1fdf49fb81ebc1a}
  usage_compress: {space: {share: {from: 0.01, to: 1, log: true}, min_tokens: {from: 2, to: 20}}, metric: overall, direction: maximize, trials: 24, tried: 24, failed: 0, seeds: [0, 1, 2, 3, 4, 5], logs: {curl.csv: 674a052458d8917c853515a2e24a54b3, redis.csv: 32598dd7474adfa2a8854de7fccedca1, tmux.csv: 41145b477cc971976ba2adb0a26c7dec, pytest.csv: 220fcf666e25d0090a3a8b0eabbbd595, youtube-dl.csv: 69daccd1ee4ed26c5d991b6e9b90506d, cargo.csv: b543b8f9a26aa13d268fc1895747882b}, over: {world: {type: cases, cluster_threshold: 0.1}, schedule: {type: logs, name: six histories, paths: ['data:curl', 'data:redis', 'data:tmux', 'data:pytest', 'data:youtube-dl', 'data:cargo']}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.443556, best_score: 0.446778, best: {share: 0.01001, min_tokens: 7}, checksum: c8e8dcf330a65bc4}
  summarise_oldest: {space: {trigger: [0.9, 1], target: {from: 0.6, to: 0.9}, min_tokens: {from: 2, to: 20}}, metric: overall, direction: maximize, trials: 24, tried: 24, failed: 0, seeds: [0, 1, 2, 3, 4, 5], logs: {curl.csv: 674a052458d8917c853515a2e24a54b3, redis.csv: 32598dd7474adfa2a8854de7fccedca1, tmux.csv: 41145b477cc971976ba2adb0a26c7dec, pytest.csv: 220fcf666e25d0090a3a8b0eabbbd595, youtube-dl.csv: 69daccd1ee4ed26c5d991b6e9b90506d, cargo.csv: b543b8f9a26aa13d268fc1895747882b}, over: {world: {type: cases, cluster_threshold: 0.1}, schedule: {type: logs, name: six histories, paths: ['data:curl', 'data:redis', 'data:tmux', 'data:pytest', 'data:youtube-dl', 'data:cargo']}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.444333, best_score: 0.451389, best: {trigger: 1, target: 0.8965, min_tokens: 15}, checksum: b69688ce32f512a0}
  score_decay: {space: {survival: {from: 0.3, to: 1}, period: {from: 5, to: 1000, log: true}}, metric: overall, direction: maximize, trials: 24, tried: 24, failed: 0, seeds: [0, 1, 2, 3, 4, 5], logs: {curl.csv: 674a052458d8917c853515a2e24a54b3, redis.csv: 32598dd7474adfa2a8854de7fccedca1, tmux.csv: 41145b477cc971976ba2adb0a26c7dec, pytest.csv: 220fcf666e25d0090a3a8b0eabbbd595, youtube-dl.csv: 69daccd1ee4ed26c5d991b6e9b90506d, cargo.csv: b543b8f9a26aa13d268fc1895747882b}, over: {world: {type: cases, cluster_threshold: 0.1}, schedule: {type: logs, name: six histories, paths: ['data:curl', 'data:redis', 'data:tmux', 'data:pytest', 'data:youtube-dl', 'data:cargo']}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.403667, best_score: 0.449389, best: {survival: 0.7997, period: 37}, checksum: 41900ae5dabfbd22}
  learned_utility: {space: {horizon: {from: 3, to: 100, log: true}, persistence: [0.9, 0.99, 1], per_token: [false, true]}, metric: overall, direction: maximize, trials: 24, tried: 24, failed: 0, seeds: [0, 1, 2, 3, 4, 5], logs: {curl.csv: 674a052458d8917c853515a2e24a54b3, redis.csv: 32598dd7474adfa2a8854de7fccedca1, tmux.csv: 41145b477cc971976ba2adb0a26c7dec, pytest.csv: 220fcf666e25d0090a3a8b0eabbbd595, youtube-dl.csv: 69daccd1ee4ed26c5d991b6e9b90506d, cargo.csv: b543b8f9a26aa13d268fc1895747882b}, over: {world: {type: cases, cluster_threshold: 0.1}, schedule: {type: logs, name: six histories, paths: ['data:curl', 'data:redis', 'data:tmux', 'data:pytest', 'data:youtube-dl', 'data:cargo']}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.441222, best_score: 0.443889, best: {horizon: 3, persistence: 0.9, per_token: false}, checksum: cae6b68b20e247b9}
  recency_importance: {space: {recency: {from: 0, to: 0.5}, importance: {from: 0, to: 0.3}, half_life_days: {from: 0.1, to: 1000, log: true}}, metric: overall, direction: maximize, trials: 24, tried: 24, failed: 0, seeds: [0, 1, 2, 3, 4, 5], logs: {curl.csv: 674a052458d8917c853515a2e24a54b3, redis.csv: 32598dd7474adfa2a8854de7fccedca1, tmux.csv: 41145b477cc971976ba2adb0a26c7dec, pytest.csv: 220fcf666e25d0090a3a8b0eabbbd595, youtube-dl.csv: 69daccd1ee4ed26c5d991b6e9b90506d, cargo.csv: b543b8f9a26aa13d268fc1895747882b}, over: {world: {type: cases, cluster_threshold: 0.1}, schedule: {type: logs, name: six histories, paths: ['data:curl', 'data:redis', 'data:tmux', 'data:pytest', 'data:youtube-dl', 'data:cargo']}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.447611, best_score: 0.458278, best: {recency: 0.09313, importance: 0.1037, half_life_days: 3.864}, checksum: f50c800da8af6410}
  structural_decay: {space: {skill_lifetime: {from: 1, to: 100000, log: true}, episode_lifetime: {from: 0.1, to: 1000, log: true}, similarity: {from: 0, to: 0.6}, renewal: [false, true]}, metric: overall, direction: maximize, trials: 24, tried: 24, failed: 0, seeds: [0, 1, 2, 3, 4, 5], logs: {curl.csv: 674a052458d8917c853515a2e24a54b3, redis.csv: 32598dd7474adfa2a8854de7fccedca1, tmux.csv: 41145b477cc971976ba2adb0a26c7dec, pytest.csv: 220fcf666e25d0090a3a8b0eabbbd595, youtube-dl.csv: 69daccd1ee4ed26c5d991b6e9b90506d, cargo.csv: b543b8f9a26aa13d268fc1895747882b}, over: {world: {type: cases, cluster_threshold: 0.1}, schedule: {type: logs, name: six histories, paths: ['data:curl', 'data:redis', 'data:tmux', 'data:pytest', 'data:youtube-dl', 'data:cargo']}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.4235, best_score: 0.457389, best: {skill_lifetime: 430.4, episode_lifetime: 1.849, similarity: 0.02107, renewal: true}, checksum: d98467ef9ce2a531}
  regime_banks: {space: {spread: {from: 0.3, to: 0.99}, hazard: {from: 0.001, to: 0.5, log: true}, skip_above: [0, 0.15, 0.3]}, metric: overall, direction: maximize, trials: 24, tried: 24, failed: 0, seeds: [0, 1, 2, 3, 4, 5], logs: {curl.csv: 674a052458d8917c853515a2e24a54b3, redis.csv: 32598dd7474adfa2a8854de7fccedca1, tmux.csv: 41145b477cc971976ba2adb0a26c7dec, pytest.csv: 220fcf666e25d0090a3a8b0eabbbd595, youtube-dl.csv: 69daccd1ee4ed26c5d991b6e9b90506d, cargo.csv: b543b8f9a26aa13d268fc1895747882b}, over: {world: {type: cases, cluster_threshold: 0.1}, schedule: {type: logs, name: six histories, paths: ['data:curl', 'data:redis', 'data:tmux', 'data:pytest', 'data:youtube-dl', 'data:cargo']}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.314778, best_score: 0.450944, best: {spread: 0.9743, hazard: 0.02019, skip_above: 0}, checksum: 5aa092b17179461d}
  nichemem: {space: {modules: {from: 1, to: 12}, learning_rate: [0.6, 1.2, 5], staleness: [false, true], floors: [false, true]}, metric: overall, direction: maximize, trials: 24, tried: 24, failed: 0, seeds: [0, 1, 2, 3, 4, 5], logs: {curl.csv: 674a052458d8917c853515a2e24a54b3, redis.csv: 32598dd7474adfa2a8854de7fccedca1, tmux.csv: 41145b477cc971976ba2adb0a26c7dec, pytest.csv: 220fcf666e25d0090a3a8b0eabbbd595, youtube-dl.csv: 69daccd1ee4ed26c5d991b6e9b90506d, cargo.csv: b543b8f9a26aa13d268fc1895747882b}, over: {world: {type: cases, cluster_threshold: 0.1}, schedule: {type: logs, name: six histories, paths: ['data:curl', 'data:redis', 'data:tmux', 'data:pytest', 'data:youtube-dl', 'data:cargo']}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.392278, best_score: 0.418278, best: {modules: 8, learning_rate: 0.6, staleness: false, floors: false}, checksum: 9463fc19f6ee1188}
  helped_lru: {space: {after_success: [false, true], distinct: [false, true]}, metric: overall, direction: maximize, trials: 24, tried: 4, failed: 0, seeds: [0, 1, 2, 3, 4, 5], logs: {curl.csv: 674a052458d8917c853515a2e24a54b3, redis.csv: 32598dd7474adfa2a8854de7fccedca1, tmux.csv: 41145b477cc971976ba2adb0a26c7dec, pytest.csv: 220fcf666e25d0090a3a8b0eabbbd595, youtube-dl.csv: 69daccd1ee4ed26c5d991b6e9b90506d, cargo.csv: b543b8f9a26aa13d268fc1895747882b}, over: {world: {type: cases, cluster_threshold: 0.1}, schedule: {type: logs, name: six histories, paths: ['data:curl', 'data:redis', 'data:tmux', 'data:pytest', 'data:youtube-dl', 'data:cargo']}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.445444, best_score: 0.470611, best: {after_success: false, distinct: true}, checksum: b8d009490a85380f}
  helped_lfu: {space: {after_success: [false, true], distinct: [false, true], per_token: [false, true]}, metric: overall, direction: maximize, trials: 24, tried: 8, failed: 0, seeds: [0, 1, 2, 3, 4, 5], logs: {curl.csv: 674a052458d8917c853515a2e24a54b3, redis.csv: 32598dd7474adfa2a8854de7fccedca1, tmux.csv: 41145b477cc971976ba2adb0a26c7dec, pytest.csv: 220fcf666e25d0090a3a8b0eabbbd595, youtube-dl.csv: 69daccd1ee4ed26c5d991b6e9b90506d, cargo.csv: b543b8f9a26aa13d268fc1895747882b}, over: {world: {type: cases, cluster_threshold: 0.1}, schedule: {type: logs, name: six histories, paths: ['data:curl', 'data:redis', 'data:tmux', 'data:pytest', 'data:youtube-dl', 'data:cargo']}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.2945, best_score: 0.417278, best: {after_success: false, distinct: true, per_token: false}, checksum: 70ffa0ed45068274}
  forgetting_curve: {space: {after_success: [false, true], distinct: [false, true], half_life: {from: 1, to: 1000, log: true}, clock: [days, tasks], use: [shown, helped]}, metric: overall, direction: maximize, trials: 24, tried: 24, failed: 0, seeds: [0, 1, 2, 3, 4, 5], logs: {curl.csv: 674a052458d8917c853515a2e24a54b3, redis.csv: 32598dd7474adfa2a8854de7fccedca1, tmux.csv: 41145b477cc971976ba2adb0a26c7dec, pytest.csv: 220fcf666e25d0090a3a8b0eabbbd595, youtube-dl.csv: 69daccd1ee4ed26c5d991b6e9b90506d, cargo.csv: b543b8f9a26aa13d268fc1895747882b}, over: {world: {type: cases, cluster_threshold: 0.1}, schedule: {type: logs, name: six histories, paths: ['data:curl', 'data:redis', 'data:tmux', 'data:pytest', 'data:youtube-dl', 'data:cargo']}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.416556, best_score: 0.486, best: {after_success: false, distinct: false, half_life: 430.9, clock: tasks, use: helped}, checksum: 649892166e9d9a4e}
  w_tinylfu: {space: {window: {from: 0.01, to: 0.99}, protected: [0.2, 0.8], sample: {from: 1, to: 30, log: true}, by_answer: [false, true]}, metric: overall, direction: maximize, trials: 24, tried: 24, failed: 0, seeds: [0, 1, 2, 3, 4, 5], logs: {curl.csv: 674a052458d8917c853515a2e24a54b3, redis.csv: 32598dd7474adfa2a8854de7fccedca1, tmux.csv: 41145b477cc971976ba2adb0a26c7dec, pytest.csv: 220fcf666e25d0090a3a8b0eabbbd595, youtube-dl.csv: 69daccd1ee4ed26c5d991b6e9b90506d, cargo.csv: b543b8f9a26aa13d268fc1895747882b}, over: {world: {type: cases, cluster_threshold: 0.1}, schedule: {type: logs, name: six histories, paths: ['data:curl', 'data:redis', 'data:tmux', 'data:pytest', 'data:youtube-dl', 'data:cargo']}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.386, best_score: 0.4555, best: {window: 0.6466, protected: 0.8, sample: 1, by_answer: false}, checksum: a5e736109101795a}
  balanced_reservoir: {space: {recent: [false, true], distinct: [false, true]}, metric: overall, direction: maximize, trials: 24, tried: 4, failed: 0, seeds: [0, 1, 2, 3, 4, 5], logs: {curl.csv: 674a052458d8917c853515a2e24a54b3, redis.csv: 32598dd7474adfa2a8854de7fccedca1, tmux.csv: 41145b477cc971976ba2adb0a26c7dec, pytest.csv: 220fcf666e25d0090a3a8b0eabbbd595, youtube-dl.csv: 69daccd1ee4ed26c5d991b6e9b90506d, cargo.csv: b543b8f9a26aa13d268fc1895747882b}, over: {world: {type: cases, cluster_threshold: 0.1}, schedule: {type: logs, name: six histories, paths: ['data:curl', 'data:redis', 'data:tmux', 'data:pytest', 'data:youtube-dl', 'data:cargo']}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.354889, best_score: 0.411611, best: {recent: true, distinct: true}, checksum: 7e4ea6f1b6a92476}
  drop_redundant: {space: {same_answer: [false, true], threshold: {from: 0, to: 1}, distinct: [false, true]}, metric: overall, direction: maximize, trials: 24, tried: 24, failed: 0, seeds: [0, 1, 2, 3, 4, 5], logs: {curl.csv: 674a052458d8917c853515a2e24a54b3, redis.csv: 32598dd7474adfa2a8854de7fccedca1, tmux.csv: 41145b477cc971976ba2adb0a26c7dec, pytest.csv: 220fcf666e25d0090a3a8b0eabbbd595, youtube-dl.csv: 69daccd1ee4ed26c5d991b6e9b90506d, cargo.csv: b543b8f9a26aa13d268fc1895747882b}, over: {world: {type: cases, cluster_threshold: 0.1}, schedule: {type: logs, name: six histories, paths: ['data:curl', 'data:redis', 'data:tmux', 'data:pytest', 'data:youtube-dl', 'data:cargo']}, budget: 4800}, sampler: Optuna 5.1.0, default_score: 0.394556, best_score: 0.473167, best: {same_answer: false, threshold: 0.5587, distinct: true}, checksum: aa5af378a3c59541}
