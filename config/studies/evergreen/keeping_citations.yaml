# It needs the `models` extra. No policy had run on these logs when this was registered. Every arm
# has the same search and merging. The rivals are the winners of
# config/searches/citations_rivals.yaml.
question: On commits that cite earlier ones, with no feedback, does evergreen keep as much as the best rival?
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
    - {type: ttl, days: 30}
    - {type: decayed_counts, half_life: 29.78, slow: 0.05686, size_power: 0.3345, fast: 0.9602, writing: 0.7354}
    - {type: new_words, size_power: 0.25}
    - {type: new_words, name: one_rule, use: true, size_power: 0.3897, grace: 3.264, least_cosine: 0.3587}
  schedule:
    type: logs
    name: seven histories
    paths:
      ["data:ovs_citations", "data:haproxy_citations", "data:buildroot_citations",
       "data:iproute2_citations", "data:networkmanager_citations", "data:zfs_citations",
       "data:dpdk_citations"]
  budget: [4800, 9600, 19200]
  seed: 7
gates:
  near_the_best_rival:
    metric: overall
    policy: evergreen
    versus: [lru, fifo, first_written, lfu, ttl, decayed_counts, new_words, one_rule]
    test: greater
    margin: -0.02
figures:
  kept:
    type: metric
    x: budget
    y: overall
    where: {policy: [evergreen, unlimited, lru, lfu, new_words, one_rule]}
    title: "On citations, where age decides, evergreen is up to 3 points behind LRU"
  logs:
    type: metric
    x: seed
    y: overall
    where: {budget: 9600, policy: [evergreen, unlimited, lru, one_rule]}
    title: "At 9,600 tokens, evergreen trails LRU on each log, and by 5 points on ovs"
tuned:
  lru: untuned
  fifo: untuned
  first_written: untuned
  lfu: untuned
  ttl: {space: {days: [7, 30, 180, 3650]}, metric: overall, direction: maximize, trials: 16, tried: 4, failed: 0, seeds: [0, 1], logs: {curl_citations.csv: 2ffac1363ea19c14203e51f0f645307e, git_citations.csv: 2614506950697e04f72adc53106a6f73}, over: {world: {type: questions, top_k: 10}, schedule: {type: logs, name: two histories, paths: ['data:curl_citations', 'data:git_citations']}, budget: 9600}, sampler: Optuna 5.1.0, default_score: 0.377167, best_score: 0.377167, best: {days: 30}, checksum: ff944e32d6ec10b4}
  decayed_counts: {space: {half_life: {from: 20, to: 10000, log: true}, fast: {from: 0.3, to: 10, log: true}, slow: {from: 0.03, to: 1, log: true}, writing: {from: 0.05, to: 1}, size_power: {from: 0, to: 1}}, metric: overall, direction: maximize, trials: 16, tried: 16, failed: 0, seeds: [0, 1], logs: {curl_citations.csv: 2ffac1363ea19c14203e51f0f645307e, git_citations.csv: 2614506950697e04f72adc53106a6f73}, over: {world: {type: questions, top_k: 10}, schedule: {type: logs, name: two histories, paths: ['data:curl_citations', 'data:git_citations']}, budget: 9600}, sampler: Optuna 5.1.0, default_score: 0.372563, best_score: 0.372894, best: {half_life: 29.78, fast: 0.9602, slow: 0.05686, writing: 0.7354, size_power: 0.3345}, checksum: 7cded15599aef29e}
  new_words: {space: {size_power: [0.25, 0.5, 0.75, 1]}, metric: overall, direction: maximize, trials: 16, tried: 4, failed: 0, seeds: [0, 1], logs: {curl_citations.csv: 2ffac1363ea19c14203e51f0f645307e, git_citations.csv: 2614506950697e04f72adc53106a6f73}, over: {world: {type: questions, top_k: 10}, schedule: {type: logs, name: two histories, paths: ['data:curl_citations', 'data:git_citations']}, budget: 9600}, sampler: Optuna 5.1.0, default_score: 0.0861951, best_score: 0.0972731, best: {size_power: 0.25}, checksum: ed49e3e8836c839e}
  one_rule: {space: {size_power: {from: 0.25, to: 1}, grace: {from: 0.3, to: 300, log: true}, least_cosine: {from: 0.2, to: 0.6}}, metric: overall, direction: maximize, trials: 16, tried: 16, failed: 0, seeds: [0, 1], logs: {curl_citations.csv: 2ffac1363ea19c14203e51f0f645307e, git_citations.csv: 2614506950697e04f72adc53106a6f73}, over: {world: {type: questions, top_k: 10}, schedule: {type: logs, name: two histories, paths: ['data:curl_citations', 'data:git_citations']}, budget: 9600}, sampler: Optuna 5.1.0, default_score: 0.376875, best_score: 0.387393, best: {size_power: 0.3897, grace: 3.264, least_cosine: 0.3587}, checksum: 3b5941b87a4f8f35}
