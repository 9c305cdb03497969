# It needs the `models` extra and a server: see docs/reference/models.md.
question: Does a bank that a small model keeps help the scripted agent, shown whole or selectively?
world:
  type: crafter
  agent: capable
  model: HuggingFaceTB/SmolLM2-360M-Instruct
  revision: a10cc1512eabd3dde888204e902eca88bddb4951
  reply_tokens: 48
grid:
  policy: [no_memory, full_context, model_whole, model_selective]
  schedule: {type: episode, steps: 200}
  budget: 1000
  seed: {from: 500, count: 3}
gates:
  the_whole_bank_gains:
    metric: achievements
    policy: model_whole
    versus: [no_memory, full_context]
    test: greater
    published:
      source: promem-vn
      claim: &kept >-
        7. The large gain needs both a capable agent and a model-kept bank; selecting then saves
        tokens, not score
      figure: 0.152 against 0.046 with no memory
  selected_reminders_gain:
    metric: achievements
    policy: model_selective
    versus: no_memory
    test: greater
    published: {source: promem-vn, claim: *kept, figure: 0.121 against 0.046}
  selecting_saves_tokens:
    metric: extra_tokens
    policy: model_selective
    versus: model_whole
    test: threshold
    statistic: ratio
    at_least: 0.001 # a keeper that never speaks has selected nothing
    at_most: 0.1
    published: {source: promem-vn, claim: *kept, figure: 68 times fewer tokens}
  replies_are_understood:
    metric: unparsed_rate
    policy: [model_whole, model_selective]
    test: threshold
    at_most: 0.1
figures:
  arms:
    type: metric
    y: [achievements, inject_rate, memory_tokens]
    title: Three seeds cannot tell whether a small model's bank helps; asked to select, the model stays silent
