# It needs a model server: see docs/reference/models.md. The prompt was chosen on seed 1000.
# The rates were measured beforehand on another stream: 220 shuffled tasks under `lru` and
# `unlimited`, with one note shown and with three.
question: Does a hit make a real model right, and does a replay without the model predict its success?
world: {type: cases, pool: "data:banking77_train", answer_column: category, families: 11}
grid:
  policy: [lru, evergreen, unlimited]
  schedule: {type: cyclic, visit: 5, cycles: 2}
  budget: 600
  world:
    - name: model
      model: HuggingFaceTB/SmolLM2-360M-Instruct
      revision: a10cc1512eabd3dde888204e902eca88bddb4951
      request: {stop: ["\n"]}
    - name: predicted
      rates: {all_right: 0.589, most_right: 0.739, first_right: 0.671, second_right: 0.323,
              later_right: 0, none_right: 0.019}
  seed: {from: 500, count: 6}
gates:
  a_hit_helps:
    {metric: success_on_hit, versus: {metric: success_none_right}, where: {world: model}, test: greater, margin: 0.3}
  a_hit_is_enough: {metric: success_on_hit, where: {world: model}, test: greater, margin: 0.9}
  as_predicted:
    {metric: success, where: {world: model}, versus: {world: predicted}, test: equivalent, margin: 0.05}
figures:
  success: {type: metric, y: [overall, success], where: {world: model}}
