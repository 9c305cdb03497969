question: Does a grace period for skills keep what LRU forgets?
world: cycle
grid:
  policy: [lru, nichemem, "mine.py:Oldest", "mine.py:Patient"]
  schedule: graded # or a log: {type: log, path: tickets.csv}
  budget: 4800
  seed: {from: 1000, count: 8} # tuning seeds; to confirm, set `seed: 24` and register
gates:
  beats_lru:
    metric: post_reactivation
    policy: Patient
    versus: lru
    test: greater
    margin: 0.1
  spares_active_work:
    metric: active
    policy: Patient
    versus: lru
    test: greater
    margin: -0.02
