"""From class probabilities and the gamepad to `cmd_vel`."""
