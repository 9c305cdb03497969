# It needs the extras `models`, `langgraph` and `mem0`. These are the tuning histories, cut short
# because the two systems are slow. Our policies' means on the whole histories were known before this
# was registered. `unbounded` is an exact search of every note, which both systems should match.
question: At 4,800 tokens, does perennial stay within 5 points of LangGraph's store and mem0, which have no bound?
world: {type: cases, cluster_threshold: 0.1}
grid:
  policy: [lru, perennial, langgraph_store, mem0, unbounded, unlimited]
  schedule:
    type: logs
    name: six histories, the last 700 tasks
    paths: ["data:curl", "data:redis", "data:tmux", "data:pytest", "data:youtube-dl", "data:cargo"]
    last: 700
  budget: 4800
  seed: 6
gates:
  near_systems_with_no_bound:
    metric: overall
    policy: perennial
    versus: [langgraph_store, mem0]
    test: greater
    margin: -0.05
figures:
  size:
    type: metric
    y: [overall, post_reactivation, peak_tokens]
    title: In a quarter of their size, perennial is near both outside systems overall, and trails them on returns
