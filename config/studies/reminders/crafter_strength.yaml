# The budgets hold about 1 earlier observation, about 8, and the whole episode.
# "No gain" is as in crafter_arms.
question: Does the gain from memory depend on the agent's strength, or on its context?
world: crafter
grid:
  policy: [no_memory, full_context, gated]
  schedule: {type: episode, steps: 200}
  budget: [300, 1000, 32000]
  world.agent: [weak, capable, strong]
  seed: 24
gates:
  gating_varies_least:
    metric: spread
    policy: gated
    versus: [no_memory, full_context]
    where: {budget: 1000}
    test: less
    published:
      source: promem-vn
      claim: 5. Gating varies least from seed to seed
      figure: on every model tried
  memory_lifts_the_weak:
    metric: achievements
    policy: [full_context, gated]
    versus: no_memory
    where: {budget: 1000, world.agent: weak}
    test: greater
    published:
      source: promem-vn
      claim: &strength 6. Any memory lifts a weak agent off the floor; a strong one shows no gain
      figure: 0.046 against 0
  the_strong_gain_nothing:
    metric: achievements
    policy: [full_context, gated]
    versus: no_memory
    where: {budget: 1000, world.agent: strong}
    test: less
    margin: 0.02
    published: {source: promem-vn, claim: *strength, figure: about 0.27 either way}
  more_context_shrinks_the_gain:
    metric: achievements
    policy: full_context
    versus: no_memory
    where: {budget: 32000, world.agent: [capable, strong]}
    minus: {budget: 300}
    test: less
  # A check on the script: were this false, it would gain from being told, and not from what it is
  # told.
  the_bank_adds_nothing_to_a_whole_history:
    metric: achievements
    policy: full_context
    versus: no_memory
    where: {budget: 32000, world.agent: strong}
    test: equivalent
    margin: 0.09 # two achievements
  strong_beats_capable:
    metric: achievements
    policy: no_memory
    versus: {world.agent: capable}
    where: {budget: 1000, world.agent: strong}
    test: greater
figures:
  strength:
    type: metric
    x: budget
    y: achievements
    title: For abler agents, the whole bank's lead shrinks as their context grows
  spread:
    type: metric
    y: spread
    where: {budget: 1000}
    title: No arm clearly varies least between seeds
