results_page: docs/results.md

# The default sweep. Any other file in config/studies is run by name.
studies:
  - dissociation
  - example_log
  - generated_cases
  - generated_questions
  # NicheMem's published claims
  - silence
  - horizon
  - budget
  - label_noise
  - inferred_labels
  - drift
  - surplus
  - ablations
  - retrieval_width
  - niches
  - quirks_predicted
  # Its laws
  - law_idle
  - law_compression
  - law_floor
  - law_acquisition
  - law_break_even
  # Against its thesis
  - baselines
  - schedules
  - clutter
  - sensitivity
  # RegimeBank's published claims, and its parts
  - regime_api
  - regime_hidden
  - regime_gradual
  - regime_schedules
  - regime_ablation
  - regime_trace
  # Structural time's published experiment, and its follow-ups
  - plateau_published
  - plateau_noise
  - plateau_gate
  - plateau_coherence
  - plateau_stopped
  # When to show a memory, in the game of Crafter
  - crafter_arms
  - crafter_gate
  - crafter_strength
  # The three ideas against each other
  - rivals
