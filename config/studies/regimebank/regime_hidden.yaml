question: Does a bank per regime pay when only the outcomes show that the rules have changed?
world: {type: regime, domain: hidden_transition}
grid:
  policy:
    - regimebank
    - regimebank_outcomes
    - global
    - sliding_window
    - periodic_deletion
    - exponential_decay
    - reservoir
    - no_memory
    - oracle
  schedule: abrupt
  budget: 240
  seed: 24
gates:
  banks_open_and_wake:
    metric: reactivation_rate
    policy: regimebank
    test: threshold
    at_least: 0.8 # the claim gives no share; this is our reading of it
    published:
      source: RegimeBank
      claim: 1. A new regime gets a bank of its own, and a returning one gets its old bank back
      figure: stated without a figure
  recovers_sooner:
    metric: recovery_time_return
    policy: regimebank
    versus: [sliding_window, periodic_deletion]
    test: less
    published:
      source: RegimeBank
      claim: 2. Recovery on a return is quicker than with a sliding window or periodic deletion
      figure: stated without a figure
  keeps_regimes_apart:
    metric: foreign_weight
    policy: regimebank
    test: less
    margin: 0.5
    published:
      source: RegimeBank
      claim: 3. During B, under half of the weight behind its choices comes from A
      figure: under 0.5
  less_regret:
    metric: dynamic_regret
    policy: regimebank
    versus: global
    test: less
    published:
      source: RegimeBank
      claim: 4. Dynamic regret is lower than with one global memory
      figure: stated without a figure
  detects_soon:
    metric: detection_delay
    policy: regimebank
    test: less
    margin: 20 # one window of rolling success
    published:
      source: RegimeBank
      claim: &detection 5. Changes are detected soon, with few misses and false alarms
      figure: stated without a figure
  few_misses:
    metric: miss_rate
    policy: regimebank
    test: threshold
    at_most: 0.1
    published:
      source: RegimeBank
      claim: *detection
      figure: stated without a figure
  few_false_alarms:
    metric: false_alarms
    policy: regimebank
    test: less
    margin: 1
    published:
      source: RegimeBank
      claim: *detection
      figure: stated without a figure
  # Not a published claim: the baseline that did best on the tuning seeds.
  beats_decay:
    metric: dynamic_regret
    policy: regimebank
    versus: exponential_decay
    test: less
  # Nor is this: routing by outcomes is our own variant.
  outcomes_route_better:
    metric: dynamic_regret
    policy: regimebank_outcomes
    versus: [regimebank, exponential_decay]
    test: less
figures:
  success:
    type: curve
    curve: success
    where: {policy: [regimebank, regimebank_outcomes, global, exponential_decay, oracle]}
    title: "When the rules change unseen, at steps 150 and 300, plain decay recovers sooner than RegimeBank"
  regret:
    type: metric
    y: [dynamic_regret, recovery_time_return, foreign_weight]
    where: # no_memory is far off the scale
      policy:
        [regimebank, regimebank_outcomes, global, sliding_window, periodic_deletion,
         exponential_decay, reservoir, oracle]
    title: Regret, recovery on the return, and reliance on the old regime
