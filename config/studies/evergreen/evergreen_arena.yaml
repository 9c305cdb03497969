# The scenarios of `arena`, on fresh seeds. They have no text, and no feedback on notes. Wrong labels
# are left out, since neither policy reads a label. Seeds only rerun the order of `tickets`, so it is
# measured and has no gate.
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
    - {type: calendar, name: calendar, years: 2}
    - {type: log, name: tickets, path: ../logs/generated_tickets.csv}
  budget: [2400, 4800, 19200]
  world:
    - {name: no stress}
    - {name: clutter 0.3, clutter: 0.3}
    - {name: drift 1, drift: 1}
  seed: {from: 100, count: 24}
gates:
  never_far_behind:
    metric: overall
    policy: evergreen
    versus: perennial
    test: greater
    margin: -0.02
    where: {schedule: [cyclic, shuffled, graded, zipf, overlapping, calendar]}
figures:
  gap: {type: gap, y: overall, title: "In simulation, evergreen is at worst 1.1 points behind perennial"}
