# Exploratory: 60 of MetaTool's tools, on tuning seeds, with curl's subjects as filler.
# It needs the extras `models`, `langgraph` and `mem0`.
question: On tools in seasons, with no budget, does our search find as much as other systems?
world: {type: questions, pool: "data:metatool", filler: "data:curl"}
grid:
  policy:
    - unlimited
    - langgraph_store
    - {type: mem0, name: mem0, keywords: true}
    - sqlite_fts5
  schedule: {type: cyclic, visit: 80, cycles: 3}
  budget: 4800
  seed: [1000, 1001, 1002]
figures:
  found: {type: metric, y: overall}
