# The candidates from which the learner's constants were chosen. They are the world's parameters and
# no policy's, so this is a plain study: `overwinter run` it, and read its summary.
# The search came before the policies' own, and used `global` and `oracle` on two tuning seeds. The
# world's other constants were not searched.
question: Which constants give the least regret under policies that detect nothing?
world: regime
grid:
  policy: [global, oracle]
  schedule: [abrupt, gradual, recurring]
  world.domain: [api, hidden_transition, api_and_hidden]
  world:
    - {explore: 0.03, optimism: 0.4, neighbours: 16, bandwidth: 0.4, ridge: 0.2, experience: 20}
    - {explore: 0.01, optimism: 0.7, neighbours: 16, bandwidth: 0.5, ridge: 0.2, experience: 20}
    - {explore: 0.01, optimism: 0.55, neighbours: 16, bandwidth: 0.4, ridge: 1, experience: 200}
    - {explore: 0.03, optimism: 0.4, neighbours: 32, bandwidth: 0.4, ridge: 1, experience: 200}
    - {explore: 0.06, optimism: 0.55, neighbours: 32, bandwidth: 0.4, ridge: 0.2, experience: 60}
    - {explore: 0.01, optimism: 0.7, neighbours: 8, bandwidth: 0.4, ridge: 0.2, experience: 20}
    - {explore: 0.06, optimism: 0.4, neighbours: 32, bandwidth: 0.5, ridge: 0.2, experience: 60}
    - {explore: 0.06, optimism: 0.7, neighbours: 16, bandwidth: 0.5, ridge: 0.2, experience: 20}
    - {explore: 0.06, optimism: 0.55, neighbours: 8, bandwidth: 0.4, ridge: 1, experience: 200}
    - {explore: 0.06, optimism: 0.4, neighbours: 32, bandwidth: 0.4, ridge: 0.2, experience: 200}
    - {explore: 0.01, optimism: 0.7, neighbours: 8, bandwidth: 0.4, ridge: 1, experience: 20}
    - {explore: 0.01, optimism: 0.55, neighbours: 32, bandwidth: 0.5, ridge: 0.2, experience: 20}
    - {explore: 0.03, optimism: 0.4, neighbours: 16, bandwidth: 0.5, ridge: 0.2, experience: 20}
    - {explore: 0.01, optimism: 0.4, neighbours: 32, bandwidth: 0.5, ridge: 1, experience: 200}
    - {explore: 0.01, optimism: 0.55, neighbours: 16, bandwidth: 0.4, ridge: 1, experience: 60}
    - {explore: 0.03, optimism: 0.55, neighbours: 8, bandwidth: 0.5, ridge: 0.2, experience: 20}
    - {explore: 0.01, optimism: 0.55, neighbours: 16, bandwidth: 0.3, ridge: 0.2, experience: 20}
    - {explore: 0.01, optimism: 0.4, neighbours: 32, bandwidth: 0.5, ridge: 0.2, experience: 20}
    - {explore: 0.03, optimism: 0.55, neighbours: 16, bandwidth: 0.5, ridge: 1, experience: 200}
    - {explore: 0.03, optimism: 0.7, neighbours: 32, bandwidth: 0.4, ridge: 1, experience: 20}
  budget: 240
  seed: {from: 1000, count: 2}
figures: {}
