# What differs from sim.yaml under `bench flight` and `bench learn`, where rendering is most of the time taken.

/**/simulator:
  ros__parameters:
    render_scale: 0.25      # 214×120, a little over the network's input
    render_every: 2         # 15 Hz
