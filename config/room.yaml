# What differs from sim.yaml in a room.

/**/simulator:
  ros__parameters:
    gusts: 0.3              # m/s RMS of draughts and of the drone's own wash
    altitude: 1.1           # m; the height that the goal model was trained for
