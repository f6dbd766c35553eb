# What differs from autopilot.yaml in a simulation.

/**/steering:
  ros__parameters:
    speed: 2.0              # m/s

/**/supervisor:
  ros__parameters:
    max_distance: 100000.0  # m; no radio range to leave
    max_wind: 3.0           # m/s; the simulated gusts are stronger than a first real flight should meet
