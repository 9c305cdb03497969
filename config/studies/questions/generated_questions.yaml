# Exploratory, on made-up runbooks and tickets, so that the default sweep runs `questions` with no download.
question: On generated text, which policies keep a note that is written once and needed in seasons?
world: {type: questions, embedder: lexical, family_notes: 4}
grid:
  policy: [lru, lfu, evergreen, clairvoyant, unlimited]
  schedule: {type: cyclic, visit: 20, cycles: 2}
  budget: 900
  seed: [1000, 1001, 1002]
