# Exploratory, on tuning seeds, and run by name.
# Most of these settings were not tuned on. But trials with small budgets and narrow contexts did
# shape how often perennial ranks its skills, and how many places it gives to episodes.
question: Does perennial stay near the best when the world's own constants change?
world: cycle
grid:
  policy:
    - perennial
    - nichemem
    - {type: learned_utility, name: utility_per_token, per_token: true, horizon: 3}
    - {type: recency_importance, name: recency_tuned, half_life_days: 0.3}
    - skills_first
    - quota
    - lru
  schedule: [shuffled, zipf]
  budget: 4800
  seed: {from: 1010, count: 2}
  world:
    # Those of `sensitivity`
    - {p_without: 0.05}
    - {p_without: 0.6}
    - {p_without: 0.85}
    - {p_with: 0.6}
    - {p_with: 1}
    - {families: 6}
    - {families: 24}
    - {rules: 3}
    - {rules: 12}
    - {needs: 1}
    - {needs: 4}
    - {skill_tokens: 20}
    - {skill_tokens: 80}
    - {episode_tokens: 10}
    - {episode_tokens: 320}
    - {follow_up: 0}
    - {follow_up: 0.8}
    - {distil: 0.2}
    - {distil: 1}
    - {top_k: 3}
    - {top_k: 24}
    - {dimensions: 8}
    - {dimensions: 256}
    - {query_noise: 0}
    - {query_noise: 3}
    - {rule_weight: 0.2}
    - {rule_weight: 2}
    # Other sizes, and stresses together
    - {top_k: 1}
    - {top_k: 2}
    - {families: 60}
    - {skill_tokens: 160, episode_tokens: 320}
    - {skill_tokens: 320, episode_tokens: 640}
    - {skill_tokens: 640, episode_tokens: 1280}
    - {skill_tokens: 300, episode_tokens: 1200}
    - {labels: inferred}
    - {drift: 0.3}
    - {drift: 0.7}
    - {drift: 0.5, p_without: 0.85}
    - {drift: 1, distil: 0.3}
    - {drift: 1, dormancy: 20}
    - {clutter: 1}
    - {clutter: 0.5, drift: 0.5}
    - {clutter: 0.3, drift: 1, label_noise: 0.2}
    - {clutter: 0.3, query_noise: 2}
    - {clutter: 0.3, dimensions: 8}
    - {clutter: 0.3, needs: 4}
    - {clutter: 0.3, top_k: 3}
    - {clutter: 0.3, follow_up: 0.8}
    - {clutter: 0.3, episode_tokens: 320}
gates:
  never_far_behind:
    metric: overall
    policy: perennial
    versus: [nichemem, utility_per_token, recency_tuned, skills_first, quota, lru]
    test: threshold
    at_least: -0.02
figures: {}
