# Exploratory: these are the tuning histories. The largest budget holds every note.
question: What does each part of evergreen buy?
world: cases
grid:
  policy:
    - evergreen
    - {type: evergreen, name: without merge, merge: false}
    - {type: evergreen, name: without move, move: false}
    - {type: evergreen, name: without words, words: false}
    - {type: evergreen, name: without history, history: false}
    - {type: evergreen, name: without fit, fit: false}
    - {type: evergreen, name: without reserve, reserve: false}
    - {type: evergreen, name: without life_table, life_table: false}
    - {type: evergreen, name: without merge or words, merge: false, words: false}
  schedule:
    type: logs
    name: six histories
    paths: ["data:curl", "data:redis", "data:tmux", "data:pytest", "data:youtube-dl", "data:cargo"]
  budget: [1200, 4800, 100000]
  seed: 6
figures:
  hits: {type: metric, y: [overall, post_reactivation], where: {budget: 4800}, title: "evergreen gains most by moving vectors, merging repeats and matching words"}
