# It needs the `models` extra. No policy had run on these logs when this was registered. Every arm
# has the same search and merging. The rivals are the winners of
# config/searches/answers_rivals.yaml.
question: On nine git histories, does evergreen hold the rare answers, and as many of all answers as any rival?
world: {type: cases, search: hybrid, merge: true}
grid:
  policy:
    - evergreen
    - unlimited
    - clairvoyant
    - lru
    - fifo
    - first_written
    - lfu
    - {type: ttl, days: 3650}
    - {type: decayed_counts, half_life: 300, fast: 1.5, slow: 0.3, writing: 1, size_power: 1}
    - {type: new_words, size_power: 1}
    - {type: new_words, name: one_rule, use: true, size_power: 0.9552, grace: 0.9686, least_cosine: 0.5309}
  schedule:
    type: logs
    name: nine histories
    paths:
      ["data:ovs", "data:haproxy", "data:buildroot", "data:iproute2", "data:networkmanager",
       "data:zfs", "data:dpdk", "data:strace", "data:util-linux"]
  budget: [1200, 2400, 4800]
  seed: 9
gates:
  near_the_best_rival:
    metric: held
    policy: evergreen
    versus: [lru, fifo, first_written, lfu, ttl, decayed_counts, new_words, one_rule]
    test: greater
    margin: -0.01
    where: {budget: 1200}
  ahead_of_lru_on_returns:
    metric: held_on_return
    policy: evergreen
    versus: lru
    test: greater
    margin: 0.2
    where: {budget: 1200}
figures:
  kept:
    type: metric
    x: budget
    y: [held, held_on_return]
    where: {policy: [evergreen, unlimited, lru, lfu, decayed_counts, one_rule]}
    title: "evergreen is level with decayed counts, and holds far more rare answers than LRU"
  logs:
    type: metric
    x: seed
    y: [held, held_on_return]
    where: {budget: 1200, policy: [evergreen, unlimited, lru, one_rule]}
    title: "At 1,200 tokens, evergreen holds more than LRU on each history"
tuned:
  lru: untuned
  fifo: untuned
  first_written: untuned
  lfu: untuned
  ttl: {space: {days: [7, 30, 180, 3650]}, metric: held, direction: maximize, trials: 16, tried: 4, failed: 0, seeds: [0, 1, 2, 3, 4, 5], logs: {curl.csv: 674a052458d8917c853515a2e24a54b3, redis.csv: 32598dd7474adfa2a8854de7fccedca1, tmux.csv: 41145b477cc971976ba2adb0a26c7dec, pytest.csv: 220fcf666e25d0090a3a8b0eabbbd595, youtube-dl.csv: 69daccd1ee4ed26c5d991b6e9b90506d, cargo.csv: b543b8f9a26aa13d268fc1895747882b}, over: {world: {type: cases, search: hybrid, merge: true}, schedule: {type: logs, name: six histories, paths: ['data:curl', 'data:redis', 'data:tmux', 'data:pytest', 'data:youtube-dl', 'data:cargo']}, budget: 1200}, sampler: Optuna 5.1.0, default_score: 0.542944, best_score: 0.606611, best: {days: 3650}, checksum: c04fdef0b523ea2e}
  decayed_counts: {space: {half_life: {from: 20, to: 10000, log: true}, fast: {from: 0.3, to: 10, log: true}, slow: {from: 0.03, to: 1, log: true}, writing: {from: 0.05, to: 1}, size_power: {from: 0, to: 1}}, metric: held, direction: maximize, trials: 16, tried: 16, failed: 0, seeds: [0, 1, 2, 3, 4, 5], logs: {curl.csv: 674a052458d8917c853515a2e24a54b3, redis.csv: 32598dd7474adfa2a8854de7fccedca1, tmux.csv: 41145b477cc971976ba2adb0a26c7dec, pytest.csv: 220fcf666e25d0090a3a8b0eabbbd595, youtube-dl.csv: 69daccd1ee4ed26c5d991b6e9b90506d, cargo.csv: b543b8f9a26aa13d268fc1895747882b}, over: {world: {type: cases, search: hybrid, merge: true}, schedule: {type: logs, name: six histories, paths: ['data:curl', 'data:redis', 'data:tmux', 'data:pytest', 'data:youtube-dl', 'data:cargo']}, budget: 1200}, sampler: Optuna 5.1.0, default_score: 0.664722, best_score: 0.664722, best: {half_life: 300, fast: 1.5, slow: 0.3, writing: 1, size_power: 1}, checksum: d5ac1aa69a754ad7}
  new_words: {space: {size_power: [0.25, 0.5, 0.75, 1]}, metric: held, direction: maximize, trials: 16, tried: 4, failed: 0, seeds: [0, 1, 2, 3, 4, 5], logs: {curl.csv: 674a052458d8917c853515a2e24a54b3, redis.csv: 32598dd7474adfa2a8854de7fccedca1, tmux.csv: 41145b477cc971976ba2adb0a26c7dec, pytest.csv: 220fcf666e25d0090a3a8b0eabbbd595, youtube-dl.csv: 69daccd1ee4ed26c5d991b6e9b90506d, cargo.csv: b543b8f9a26aa13d268fc1895747882b}, over: {world: {type: cases, search: hybrid, merge: true}, schedule: {type: logs, name: six histories, paths: ['data:curl', 'data:redis', 'data:tmux', 'data:pytest', 'data:youtube-dl', 'data:cargo']}, budget: 1200}, sampler: Optuna 5.1.0, default_score: 0.334611, best_score: 0.399667, best: {size_power: 1}, checksum: c6b552fb5f0dcd77}
  one_rule: {space: {size_power: {from: 0.25, to: 1}, grace: {from: 0.3, to: 300, log: true}, least_cosine: {from: 0.2, to: 0.6}}, metric: held, direction: maximize, trials: 16, tried: 16, failed: 0, seeds: [0, 1, 2, 3, 4, 5], logs: {curl.csv: 674a052458d8917c853515a2e24a54b3, redis.csv: 32598dd7474adfa2a8854de7fccedca1, tmux.csv: 41145b477cc971976ba2adb0a26c7dec, pytest.csv: 220fcf666e25d0090a3a8b0eabbbd595, youtube-dl.csv: 69daccd1ee4ed26c5d991b6e9b90506d, cargo.csv: b543b8f9a26aa13d268fc1895747882b}, over: {world: {type: cases, search: hybrid, merge: true}, schedule: {type: logs, name: six histories, paths: ['data:curl', 'data:redis', 'data:tmux', 'data:pytest', 'data:youtube-dl', 'data:cargo']}, budget: 1200}, sampler: Optuna 5.1.0, default_score: 0.634667, best_score: 0.640778, best: {size_power: 0.9552, grace: 0.9686, least_cosine: 0.5309}, checksum: fda7b09b8544a76f}
