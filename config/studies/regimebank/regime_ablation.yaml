# The constants were tuned for independent dimensions, and with them full covariance misses most
# changes.
question: Which of RegimeBank's parts lower its regret?
world: {type: regime, domain: api}
grid:
  policy:
    - regimebank
    - {type: regimebank, name: no_reactivation, reactivation: false}
    - {type: regimebank, name: no_mixing, mixing: false}
    - {type: regimebank, name: no_episodic, models: procedural}
    - {type: regimebank, name: no_procedural, models: episodic}
    - {type: regimebank, name: no_pool, pool_weight: 0}
    - {type: regimebank, name: no_merging, merging: false}
    - {type: regimebank, name: full_covariance, covariance: full}
  schedule: recurring # the pool and merging need more than two regimes
  budget: 240
  seed: 24
gates:
  reactivation_helps:
    metric: dynamic_regret
    policy: regimebank
    versus: no_reactivation
    test: less
  mixing_helps:
    metric: dynamic_regret
    policy: regimebank
    versus: no_mixing
    test: less
  episodic_helps:
    metric: dynamic_regret
    policy: regimebank
    versus: no_episodic
    test: less
  procedural_helps:
    metric: dynamic_regret
    policy: regimebank
    versus: no_procedural
    test: less
  pool_helps:
    metric: dynamic_regret
    policy: regimebank
    versus: no_pool
    test: less
  merging_helps:
    metric: dynamic_regret
    policy: regimebank
    versus: no_merging
    test: less
figures:
  parts:
    type: metric
    y: [dynamic_regret, regime_accuracy, banks_used]
    title: RegimeBank with one part taken out or changed
