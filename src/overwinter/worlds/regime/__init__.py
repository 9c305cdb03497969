"""A contextual bandit whose rules change and come back."""
