# Exploratory: it came after keeping_conversations, whose data it has. It needs the `models` extra.
question: On conversations, how much comes from the search, and how much from what is kept?
world: {type: questions, top_k: 10}
grid:
  policy: [lru, evergreen, unlimited]
  schedule:
    type: logs
    name: seven conversations
    paths:
      ["data:locomo_4", "data:locomo_5", "data:locomo_6", "data:locomo_7", "data:locomo_8",
       "data:locomo_9", "data:locomo_10"]
  budget: 4800
  world: [{name: cosine, search: nearest}, {name: hybrid}]
  seed: 7
figures:
  found: {type: metric, x: world, y: overall}
