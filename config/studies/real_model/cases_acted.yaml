# It needs a model server: see docs/reference/models.md. The streams are those of `cases_predicted`.
question: Does a replay without the model predict its success on new streams to within 5 points?
world:
  type: cases
  pool: data:banking77_train
  answer_column: category
  families: 11
  model: HuggingFaceTB/SmolLM2-360M-Instruct
  revision: a10cc1512eabd3dde888204e902eca88bddb4951
  request: {stop: ["\n"]}
grid:
  policy: [lru, perennial, evergreen]
  schedule: {type: cyclic, visit: 5, cycles: 2}
  budget: 600
  seed: [1, 2]
gates: # the `success` of `cases_predicted`, and 5 points each way
  lru_as_predicted: {metric: success, policy: lru, test: threshold, at_least: 0.150, at_most: 0.250}
  perennial_as_predicted: {metric: success, policy: perennial, test: threshold, at_least: 0.174, at_most: 0.274}
  evergreen_as_predicted: {metric: success, policy: evergreen, test: threshold, at_least: 0.182, at_most: 0.282}
figures:
  success:
    type: metric
    y: [overall, success]
    title: About six hits in ten become right answers, as predicted
