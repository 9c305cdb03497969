# Exploratory: 60 of MetaTool's tools, on tuning seeds, with curl's subjects as filler.
question: On tools in seasons, what do the hybrid search and a searched archive each add?
world: {type: questions, pool: "data:metatool", filler: "data:curl"}
grid:
  policy: [lru, unlimited]
  world:
    - {name: nearest, search: nearest}
    - {name: hybrid}
    - {name: hybrid with an archive, archive: true}
  schedule: {type: cyclic, visit: 80, cycles: 3}
  budget: 4800
  seed: [1000, 1001, 1002]
