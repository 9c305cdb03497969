# It needs a model server: see docs/reference/models.md. Four tools are used for 6 tasks, rest for
# 800, and return. Meanwhile episodes fill the budget some 80 times over. With clutter, about 16
# useless notes come too, and the budget holds 12 notes, so keeping every note is no way out.
question: Does a note survive 800 tasks of silence, so that a real model can still use it?
world:
  type: quirks
  model: HuggingFaceTB/SmolLM2-135M-Instruct
  revision: 12fd25f77366fa6b3b4b768ec3050bf629380bac
  tools: 1
  ids: 1
  dormancy: 100
  return_window: 1 # a second task could use a note that was learned anew
grid:
  policy: [lru, {type: nichemem, modules: 5}, skills_first, perennial, evergreen]
  schedule: {type: graded, silences: [800], repeats: 4, visit: 6}
  budget: 150
  world.clutter: [0, 0.02]
  seed: {from: 500, count: 6}
gates:
  owned_notes_survive:
    metric: post_reactivation
    policy: nichemem
    versus: lru
    test: greater
    margin: 0.3
    published:
      source: NicheMem, predicted
      claim: An owned note survives 800 tasks of silence, with a real model
      figure: not run
  survives_episodes: &survives
    {metric: post_reactivation, policy: [perennial, evergreen], where: {world.clutter: 0}, test: threshold, at_least: 0.75}
  survives_clutter: {<<: *survives, where: {world.clutter: 0.02}}
figures:
  survival:
    type: metric
    y: post_reactivation
    title: Only NicheMem and evergreen keep most notes through 800 tasks of silence and clutter
