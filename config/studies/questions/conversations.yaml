# Exploratory: these are LoCoMo's three conversations for tuning. A prototype had seen all ten.
# It needs the extras `models`, `langgraph` and `mem0`.
question: On conversations, what do policies keep in 4,800 tokens, and what do peers find with no budget?
world: {type: questions, top_k: 10}
grid:
  policy:
    - lru
    - lfu
    - evergreen
    - clairvoyant
    - unlimited
    - langgraph_store
    - {type: mem0, name: mem0, keywords: true}
    - sqlite_fts5
  schedule: {type: logs, name: three conversations, paths: ["data:locomo_1", "data:locomo_2", "data:locomo_3"]}
  budget: 4800
  seed: 3
figures:
  hits:
  retention:
    type: curve
    curve: retention
    where: {policy: [lru, lfu, evergreen, unlimited]}
    title: "On conversations, a budget loses most of what is later asked"
