# It needs the `models` extra, and no server. The rates are those of `cases_rates`, pooled over its
# four cells. The streams are other deals of the texts, under another schedule.
question: Given a real model's rates on one stream, what will it score on others, under other policies?
world:
  type: cases
  pool: data:banking77_train
  answer_column: category
  families: 11
  rates:
    all_right: 0.589
    most_right: 0.739
    first_right: 0.671
    second_right: 0.323
    later_right: 0
    none_right: 0.019
grid:
  policy: [lru, perennial, evergreen]
  schedule: {type: cyclic, visit: 5, cycles: 2}
  budget: 600
  seed: [1, 2]
gates:
  evergreen_leads: {metric: success, policy: evergreen, versus: [lru, perennial], test: threshold, at_least: 0}
figures:
  success:
    type: metric
    y: [overall, success]
    title: Given the model's rates, six hits in ten should become right answers
