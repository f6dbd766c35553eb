"""Furnished rooms, for goal-image navigation."""
