# Exploratory: these are the two histories for tuning.
# It needs the extras `models`, `langgraph` and `mem0`.
question: On commits that cite others, with no budget, does our search find as much as other systems?
world: {type: questions, top_k: 10}
grid:
  policy:
    - unlimited
    - langgraph_store
    - {type: mem0, name: mem0, keywords: true}
    - sqlite_fts5
  schedule: {type: logs, name: two histories, paths: ["data:curl_citations", "data:git_citations"]}
  budget: 9600
  seed: 2
figures:
  found: {type: metric, y: overall}
