# The scenarios and seeds of `arena`. They have no text, and no feedback on notes.
question: In simulation, does evergreen keep up with perennial in every scenario?
world: cycle
grid:
  policy: [evergreen, perennial]
  schedule:
    - cyclic
    - shuffled
    - graded
    - zipf
    - overlapping
    - {type: calendar, years: 2}
    - {type: log, name: tickets, path: ../logs/generated_tickets.csv}
  budget: [2400, 4800, 19200]
  world:
    - {name: no stress}
    - {name: clutter 0.3, clutter: 0.3}
    - {name: label noise 0.2, label_noise: 0.2}
    - {name: drift 1, drift: 1}
  seed: 12
gates:
  never_far_behind: {metric: overall, policy: evergreen, versus: perennial, test: greater, margin: -0.02}
figures:
  gap: {type: gap, y: overall, title: "In simulation, evergreen is at worst 0.6 points behind perennial"}
