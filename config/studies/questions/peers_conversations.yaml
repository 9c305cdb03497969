# Exploratory: these are LoCoMo's three conversations for tuning. A prototype had seen all ten.
# It needs the extras `models`, `langgraph` and `mem0`.
question: On conversations, with no budget, does our search find as much as other systems?
world: {type: questions, top_k: 10}
grid:
  policy:
    - unlimited
    - langgraph_store
    - {type: mem0, name: mem0, keywords: true}
    - sqlite_fts5
  schedule: {type: logs, name: three conversations, paths: ["data:locomo_1", "data:locomo_2", "data:locomo_3"]}
  budget: 4800
  seed: 3
figures:
  found: {type: metric, y: overall}
