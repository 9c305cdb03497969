# The spaces from which the defaults of the `regime` world's policies were chosen.
# Each default is the best of 20 random candidates, by mean regret on seeds 1000 to 1003 and four
# streams: the three published ones, and `api` with `recurring`. None had the domain `tool_schema`,
# and some of its changes are missed although they are visible. This file has nine streams, so its
# figures differ. The best and the median regret were 103.0 and 109.9 for regimebank, 88.5 and 105.4
# for regimebank_outcomes, 92.8 and 99.0 for exponential_decay, 110.7 and 119.2 for
# periodic_deletion, and 111.4 and 125.2 for sliding_window.
question: How much does tuning lower each policy's regret?
world: regime
grid:
  policy: [sliding_window, periodic_deletion, exponential_decay, regimebank, regimebank_outcomes]
  schedule: [abrupt, gradual, recurring]
  world.domain: [api, hidden_transition, api_and_hidden]
  budget: 240
  seed: 24
tune:
  metric: dynamic_regret
  trials: 10
  seed: 1
  spaces:
    sliding_window: {window: {from: 20, to: 210}}
    periodic_deletion: {period: [25, 40, 70, 110, 170], spared: [0, 20, 40, 70]}
    exponential_decay: {half_life: {from: 5, to: 62}}
    regimebank: &banks
      hazard: [0.01, 0.03, 0.1]
      threshold: [0.7, 0.9]
      recent: [20, 30]
      kappa: [2, 5, 12]
      felt_variance: [0.05, 0.1, 0.15]
      min_steps: [3, 6, 12]
      novelty: [0.2, 0.5]
      firmness: [15, 40, 100]
      pool_weight: [0.05, 0.2]
    regimebank_outcomes: *banks
