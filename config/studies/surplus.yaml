question: Does it hurt NicheMem to have more modules than there are families?
world: cycle
grid:
  policy: nichemem
  schedule: [cyclic, shuffled]
  budget: [2400, 3200]
  seed: 24
  policy.modules: [12, 15, 24]
gates:
  surplus_hurts:
    metric: post_reactivation
    versus: {policy.modules: 12}
    test: less
    published:
      source: NicheMem
      claim: 11. Surplus modules hurt on a tight budget
  surplus_costs_calls:
    metric: calls_per_task
    versus: {policy.modules: 12}
    test: greater
figures:
  surplus:
    type: metric
    title: With 12 families, surplus modules cost calls and no success
    x: policy.modules
    y: [post_reactivation, calls_per_task]
    by: budget
