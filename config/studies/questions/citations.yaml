# Exploratory: these are the two histories for tuning.
# It needs the extras `models`, `langgraph` and `mem0`.
question: On commits that cite others, what do policies keep in 9,600 tokens, and what do peers find with no budget?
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
  schedule: {type: logs, name: two histories, paths: ["data:curl_citations", "data:git_citations"]}
  budget: 9600
  seed: 2
figures:
  hits:
  retention:
    type: curve
    curve: retention
    where: {policy: [lru, lfu, evergreen, unlimited]}
    title: "With a budget, a commit is mostly lost after 300 rows of silence"
