# Exploratory: it came after keeping_tools, whose data it has. It needs the `models` extra.
question: On tools in seasons, how much comes from the search, and how much from what is kept?
world: {type: questions, pool: "data:metatool", filler: "data:curl"}
grid:
  policy: [lru, evergreen, unlimited]
  schedule: {type: cyclic, visit: 80, cycles: 3}
  budget: 1200
  world: [{name: cosine, search: nearest}, {name: hybrid}]
  seed: {from: 100, count: 24}
figures:
  found: {type: metric, x: world, y: overall}
