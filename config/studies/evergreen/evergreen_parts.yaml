# Exploratory: these are the tuning histories. It needs the `models` extra.
question: On git histories with feedback, what does each part of evergreen buy?
world: {type: cases, search: hybrid}
grid:
  policy:
    - evergreen
    - {type: evergreen, name: without content, content: false}
    - {type: evergreen, name: without merge, merge: false}
    - {type: evergreen, name: without ghosts, ghosts: false}
    - {type: evergreen, name: without adapt, adapt: false}
    - {type: evergreen, name: without life_table, life_table: false}
  schedule:
    type: logs
    name: six histories
    paths: ["data:curl", "data:redis", "data:tmux", "data:pytest", "data:youtube-dl", "data:cargo"]
  budget: [1200, 4800]
  seed: 6
figures:
  parts: {type: metric, y: [overall, held_on_return]}
