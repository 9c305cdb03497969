# Exploratory: these are the two histories for tuning.
question: On commits that cite others, what do the hybrid search and a searched archive each add?
world: {type: questions, top_k: 10}
grid:
  policy: [lru, unlimited]
  world:
    - {name: nearest, search: nearest}
    - {name: hybrid}
    - {name: hybrid with an archive, archive: true}
  schedule: {type: logs, name: two histories, paths: ["data:curl_citations", "data:git_citations"]}
  budget: 9600
  seed: 2
