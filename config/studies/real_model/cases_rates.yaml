# It needs a model server: see docs/reference/models.md. The prompt was chosen on seed 1000.
# Two policies and two widths, so that all kinds of context occur.
# With `cases_acted`, it takes about 1,300 calls and 35 CPU-minutes. It is one stream, so its gates
# are inconclusive. SmolLM2-1.7B, even in 4 bits, reads 16 tokens a second on one thread against 60.
question: Does a hit make a real model right?
world:
  type: cases
  pool: data:banking77_train
  answer_column: category
  families: 11
  model: HuggingFaceTB/SmolLM2-360M-Instruct
  revision: a10cc1512eabd3dde888204e902eca88bddb4951
  request: {stop: ["\n"]}
grid:
  policy: [lru, unlimited]
  schedule: {type: shuffled, visit: 10, cycles: 2}
  budget: 600
  world.top_k: [3, 1]
  seed: 1
gates:
  a_hit_helps: {metric: success_on_hit, versus: {metric: success_none_right}, test: threshold, at_least: 0.3}
  a_hit_is_enough: {metric: success_on_hit, test: threshold, at_least: 0.9}
figures:
  rates:
    type: metric
    y: [overall, success]
    where: {world.top_k: 3}
    title: Unlimited memory hits 13 points more often than LRU, and the model gains only 2
