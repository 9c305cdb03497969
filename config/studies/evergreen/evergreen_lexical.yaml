# `evergreen` at its usual setting, with the other embedder. The rivals are as tuned for that study.
question: Does evergreen's lead on the sixteen histories hold with an embedder that sees only spelling?
world: {type: cases, cluster_threshold: 0.1, embedder: lexical}
grid:
  policy:
    - evergreen
    - {type: evergreen, name: evergreen unmerged, merge: false} # as if no answer were ever repeated
    - unlimited
    - lru
    - fifo
    - lfu
    - random
    - skills_first
    - quota
    - perennial
    - {type: ttl, days: 2670}
    - {type: s3_fifo, small_share: 0.9419, promote_after: 1}
    - {type: usage_compress, share: 0.01001, min_tokens: 7}
    - {type: summarise_oldest, trigger: 1, target: 0.8965, min_tokens: 15}
    - {type: score_decay, survival: 0.7997, period: 37}
    - {type: learned_utility, horizon: 3, persistence: 0.9, per_token: false}
    - {type: recency_importance, recency: 0.09313, importance: 0.1037, half_life_days: 3.864}
    - {type: structural_decay, skill_lifetime: 430.4, episode_lifetime: 1.849, similarity: 0.02107, renewal: true}
    - {type: regime_banks, spread: 0.9743, hazard: 0.02019, skip_above: 0}
    - {type: nichemem, modules: 8, learning_rate: 0.6, staleness: false, floors: false}
    - {type: helped_lru, after_success: false, distinct: true}
    - {type: helped_lfu, after_success: false, distinct: true, per_token: false}
    - {type: forgetting_curve, after_success: false, distinct: false, half_life: 430.9, clock: tasks, use: helped}
    - {type: w_tinylfu, window: 0.6466, protected: 0.8, sample: 1, by_answer: false}
    - {type: balanced_reservoir, recent: true, distinct: true}
    - {type: drop_redundant, same_answer: false, threshold: 0.5587, distinct: true}
  schedule:
    type: logs
    name: sixteen histories
    paths:
      ["data:nginx", "data:libuv", "data:sphinx", "data:homebrew", "data:scrapy", "data:celery",
       "data:openssh", "data:sway", "data:express", "data:jquery", "data:numpy", "data:hugo",
       "data:sqlalchemy", "data:libgit2", "data:ipython", "data:jekyll"]
  budget: 4800
  seed: 16
gates:
  matches_unlimited:
    metric: overall
    policy: evergreen
    versus: unlimited
    where: &usual {budget: 4800}
    test: greater
    margin: -0.02
  ahead_of_every_rival:
    metric: overall
    policy: evergreen
    versus: &rivals
      [lru, fifo, lfu, random, skills_first, quota, perennial, ttl, s3_fifo, usage_compress,
      summarise_oldest, score_decay, learned_utility, recency_importance, structural_decay,
      regime_banks, nichemem, helped_lru, helped_lfu, forgetting_curve, w_tinylfu,
      balanced_reservoir, drop_redundant]
    where: *usual
    test: greater
    margin: 0.04
  ahead_on_returns:
    metric: post_reactivation
    policy: evergreen
    versus: perennial
    where: *usual
    test: greater
    margin: 0.08
figures: {}
