# The claim holds only if modules reserve part of the budget, and `reserve: 0.5` is our choice. With
# no reserve, spare modules cost only calls.
question: Does it hurt NicheMem to have more modules than there are families?
world: cycle
grid:
  policy: nichemem
  schedule: [cyclic, shuffled]
  budget: [2400, 3200]
  seed: {from: 24, count: 12}
  policy.modules: [12, 15, 24]
  policy.reserve: [0, 0.5] # the published size is unknown
gates:
  surplus_hurts:
    metric: post_reactivation
    versus: {policy.modules: 12}
    where: {policy.reserve: 0.5}
    test: less
    published:
      source: NicheMem
      claim: 11. Surplus modules hurt on a tight budget
  empty_modules_cost_no_success:
    metric: post_reactivation
    versus: {policy.modules: 12}
    where: {policy.reserve: 0}
    test: equivalent
    margin: 0.01
  surplus_costs_calls:
    metric: calls_per_task
    versus: {policy.modules: 12}
    test: greater
figures:
  surplus:
    type: metric
    title: With 12 families, surplus modules cost success only if each reserves room
    x: policy.modules
    y: [post_reactivation, calls_per_task]
    by: policy.reserve
    where: {schedule: shuffled}
