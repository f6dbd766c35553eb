# The gamepad's map; override it as the parameters of autopilot.yaml. Names are those of an Xbox pad.
#   axes:    left_x, left_y, right_x, right_y; left and up are positive, and a leading - reverses one
#   buttons: a, b, x, y, back, guide, start, left_stick, right_stick, lb, rb, up, down, left, right; + joins a chord

/**/gamepad:
  ros__parameters:
    forward: right_y        # share of the tilt limit
    left: right_x           # share of the tilt limit
    up: left_y              # share of the climb rate limit
    turn: left_x            # share of the yaw rate limit
    engage: start
    take_over: x            # as does any stick
    take_off: rb+y
    land: a
    cut_motors: lb+rb+b     # held for a second; the drone falls
