# Exploratory: these are logs for tuning. It needs the `models` extra.
question: On conversations and citations with no feedback, what does each part of evergreen buy?
world: {type: questions, top_k: 10}
grid:
  policy:
    - evergreen
    - {type: evergreen, name: without content, content: false}
    - {type: evergreen, name: without recalls, recalls: false}
    - {type: evergreen, name: without adapt, adapt: false}
    - {type: evergreen, name: without life_table, life_table: false}
    - lru
  schedule:
    - {type: logs, name: conversations, paths: ["data:locomo_1", "data:locomo_3"]}
    - {type: logs, name: citations, paths: ["data:curl_citations", "data:git_citations"]}
  budget: 4800
  seed: 2
figures:
  parts: {type: metric, y: overall}
