# What differs from lockstep.yaml under `bench flight`.

/**/steering:
  ros__parameters:
    speed: 3.2              # m/s
