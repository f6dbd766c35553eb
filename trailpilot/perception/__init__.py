"""From pixels to class probabilities and an uncertainty score."""
