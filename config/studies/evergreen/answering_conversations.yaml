# It needs the `models` extra, and a model server: see docs/reference/models.md. It makes about 3,400
# calls. It was registered together with keeping_conversations, on the same data. A small model uses
# few notes well, so it is shown three. LoCoMo's licence (CC BY-NC 4.0) keeps its replies, which
# quote the conversations, out of this repository.
question: Does what evergreen keeps make a real model's answers better?
world:
  type: questions
  top_k: 3
  model: HuggingFaceTB/SmolLM2-360M-Instruct
  revision: a10cc1512eabd3dde888204e902eca88bddb4951
  reply_tokens: 20
  request: {stop: ["\n"]}
grid:
  policy: [lru, evergreen, unlimited]
  schedule:
    type: logs
    name: seven conversations
    paths:
      ["data:locomo_4", "data:locomo_5", "data:locomo_6", "data:locomo_7", "data:locomo_8",
       "data:locomo_9", "data:locomo_10"]
  budget: 4800
  seed: 7
gates:
  better_than_lru: {metric: success, policy: evergreen, versus: lru, test: greater}
figures:
  answers: {type: metric, y: [overall, success]}
