# Exploratory: these are LoCoMo's three conversations for tuning. A prototype had seen all ten.
question: On conversations, what do the hybrid search and a searched archive each add?
world: {type: questions, top_k: 10}
grid:
  policy: [lru, unlimited]
  world:
    - {name: nearest, search: nearest}
    - {name: hybrid}
    - {name: hybrid with an archive, archive: true}
  schedule: {type: logs, name: three conversations, paths: ["data:locomo_1", "data:locomo_2", "data:locomo_3"]}
  budget: 4800
  seed: 3
