"""Online estimators that both worlds and policies use."""
