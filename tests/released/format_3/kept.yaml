format: 1
question: Does quota keep what LRU loses?
world: {type: cycle, families: 4, dormancy: 10}
grid:
  policy: [lru, quota]
  schedule: {type: cyclic, visit: 15, cycles: 2}
  budget: 1200
  seed: {from: 200, count: 4}
gates:
  retains: {metric: post_reactivation, policy: quota, versus: lru, test: greater}
figures: {}
