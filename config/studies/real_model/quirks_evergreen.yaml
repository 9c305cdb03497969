# It needs a model server: see docs/reference/models.md. It is `quirks_perennial` on fresh seeds,
# where that found the loss. The rivals were registered first, and `evergreen` by an amendment.
question: Does evergreen avoid the loss that perennial has from showing a small model too many notes?
world:
  type: quirks
  model: HuggingFaceTB/SmolLM2-135M-Instruct
  revision: 12fd25f77366fa6b3b4b768ec3050bf629380bac
grid:
  policy: [{type: nichemem, modules: 5}, skills_first, perennial, evergreen]
  schedule: {type: shuffled, visit: 6, cycles: 4}
  budget: 200
  seed: {from: 10, count: 6}
gates:
  keeps_up: # the margin of `quirks_perennial`
    metric: overall
    policy: evergreen
    versus: [nichemem, skills_first]
    test: greater
    margin: -0.05
  ahead_of_perennial: {metric: overall, policy: evergreen, versus: perennial, test: threshold, at_least: 0.02}
figures:
  success:
    type: metric
    y: [overall, success_with_note]
    title: With a real model, evergreen keeps up with its rivals, where perennial falls behind
