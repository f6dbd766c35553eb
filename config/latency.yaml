# What differs from autopilot.yaml in the emulated flight that `bench latency` times.

/**/supervisor:
  ros__parameters:
    max_distance: 100000.0  # m; no radio range to leave
