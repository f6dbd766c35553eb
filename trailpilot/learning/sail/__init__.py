"""The SAIL paper, reproduced: its policy, its baselines and its tables."""
