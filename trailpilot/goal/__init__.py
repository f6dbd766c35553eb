"""Goal-image navigation in flight: from a photograph and camera frames to moves. No torch, no simulator."""
