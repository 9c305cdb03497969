# It needs the `models` extra and a server: see docs/reference/models.md. Every step is a call, so episodes
# and contexts are short.
# On tuning seeds, no other wording or worked example made the model chop a tree.
question: Can a small model play Crafter, and does memory lift it off the floor?
world:
  type: crafter
  agent: model
  model: HuggingFaceTB/SmolLM2-360M-Instruct
  revision: a10cc1512eabd3dde888204e902eca88bddb4951
  reply_tokens: 12
grid:
  policy: [no_memory, full_context, gated]
  schedule: {type: episode, steps: 50}
  budget: 200
  seed: {from: 500, count: 3}
gates:
  memory_lifts_the_weak:
    metric: achievements
    policy: [full_context, gated]
    versus: no_memory
    test: greater
    published:
      source: promem-vn
      claim: 6. Any memory lifts a weak agent off the floor; a strong one shows no gain
      figure: 0.046 against 0
  it_unlocks_something:
    metric: achievements
    test: threshold
    at_least: 0.045
  replies_are_understood:
    metric: unparsed_actions
    test: threshold
    at_most: 0.1
figures:
  arms:
    type: metric
    y: [achievements, inject_rate]
    title: The small model unlocks nothing, however often it is reminded
