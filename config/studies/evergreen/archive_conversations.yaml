# It needs the `models` extra. It was registered together with keeping_conversations, on the same
# data.
question: On seven conversations, does evergreen with a searched archive find as much as unlimited memory?
world: {type: questions, top_k: 10, archive: true}
grid:
  policy: [evergreen, unlimited]
  schedule:
    type: logs
    name: seven conversations
    paths:
      ["data:locomo_4", "data:locomo_5", "data:locomo_6", "data:locomo_7", "data:locomo_8",
       "data:locomo_9", "data:locomo_10"]
  budget: [2400, 4800, 9600]
  seed: 7
gates:
  near_unlimited: {metric: overall, policy: evergreen, versus: unlimited, test: greater, margin: -0.01}
figures:
  found: {type: metric, x: budget, y: [overall, held]}
