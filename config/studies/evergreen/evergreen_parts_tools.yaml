# Exploratory, on tuning seeds. It needs the `models` extra.
question: On tools with no feedback, what does each part of evergreen buy?
world: {type: questions, pool: "data:metatool", filler: "data:curl"}
grid:
  policy:
    - evergreen
    - {type: evergreen, name: without content, content: false}
    - {type: evergreen, name: without recalls, recalls: false}
    - {type: evergreen, name: without adapt, adapt: false}
    - {type: evergreen, name: without life_table, life_table: false}
    - lru
  schedule: {type: cyclic, visit: 80, cycles: 3}
  budget: 1200
  seed: [1000, 1001, 1002]
figures:
  parts: {type: metric, y: overall}
