# Exploratory: 60 of MetaTool's tools, on tuning seeds, with curl's subjects as filler.
# It needs the extras `models`, `langgraph` and `mem0`.
question: On tools in seasons, what do policies keep in 4,800 tokens, and what do peers find with no budget?
world: {type: questions, pool: "data:metatool", filler: "data:curl"}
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
  schedule: {type: cyclic, visit: 80, cycles: 3}
  budget: 4800
  seed: [1000, 1001, 1002]
figures:
  hits:
  retention:
    type: curve
    curve: retention
    where: {policy: [lru, lfu, evergreen, unlimited]}
    title: "On tools, LFU matches unlimited memory, and evergreen loses most"
