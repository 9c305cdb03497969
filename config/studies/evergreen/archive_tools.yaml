# It needs the `models` extra. It was registered together with keeping_tools, on the same data.
question: On tools that come in seasons, does evergreen with a searched archive find as much as unlimited memory?
world: {type: questions, pool: "data:metatool", filler: "data:curl", archive: true}
grid:
  policy: [evergreen, unlimited]
  schedule: {type: cyclic, visit: 80, cycles: 3}
  budget: [1200, 2400, 4800]
  seed: {from: 100, count: 24}
gates:
  near_unlimited: {metric: overall, policy: evergreen, versus: unlimited, test: greater, margin: -0.01}
figures:
  found: {type: metric, x: budget, y: [overall, held]}
