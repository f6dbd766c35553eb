import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trailpilot.control.gamepad import CUT_MOTORS, ENGAGE, LAND, TAKE_OFF, TAKE_OVER, Gamepad
from trailpilot.control.motion import HOVER, Sticks, Velocity
from trailpilot.control.supervisor import Action, Mode, Supervisor
from trailpilot.settings import load_settings

SETTINGS = load_settings().supervisor
INPUTS = {
    "steering command": lambda supervisor, now: supervisor.on_command(Velocity(2, 0.1, 0.2), now),
    "uncertainty score": lambda supervisor, now: supervisor.on_uncertainty(0.1, now),
    "odometry": lambda supervisor, now: supervisor.on_odometry(Velocity(1), now),
    "change in the picture": lambda supervisor, now: supervisor.on_picture(True, now),
    "gamepad": lambda supervisor, now: supervisor.on_gamepad(Gamepad(), now),
}


def feed(supervisor, now, without=()):
    for name, send in INPUTS.items():
        if name not in without:
            send(supervisor, now)


def engaged():
    supervisor = Supervisor(SETTINGS)
    supervisor.flying_state = "hovering"
    feed(supervisor, 0)
    supervisor.on_gamepad(Gamepad(held=ENGAGE), 0)
    assert supervisor.mode == Mode.AUTO
    assert supervisor.output(0).forward > 0
    return supervisor


@pytest.mark.parametrize("missing", INPUTS)
def test_any_stale_input_hovers_until_the_pilot_engages_again(missing):
    supervisor = engaged()
    feed(supervisor, 0.8, without=[missing])
    assert supervisor.output(0.8) == HOVER
    assert (supervisor.mode, supervisor.reason) == (Mode.HOLD, f"no recent {missing}")
    feed(supervisor, 0.9)
    assert supervisor.output(0.9) == HOVER
    supervisor.on_gamepad(Gamepad(held=ENGAGE), 0.9)
    assert supervisor.output(0.9) != HOVER


def test_a_request_hovers_and_blocks_engaging():
    supervisor = engaged()
    supervisor.request = "no trail in view"
    assert supervisor.output(0) == HOVER
    feed(supervisor, 0.1)
    supervisor.on_gamepad(Gamepad(held=ENGAGE), 0.1)
    assert (supervisor.mode, supervisor.reason) == (Mode.HOLD, "cannot engage: no trail in view")


def test_a_command_that_is_not_finite_or_a_clock_that_runs_back_hovers():
    supervisor = engaged()
    supervisor.on_command(Velocity(math.nan), 0)
    assert supervisor.output(0) == HOVER
    assert engaged().output(-0.1) == HOVER


def test_sticks_need_no_video_but_do_need_a_live_gamepad():
    supervisor, sticks = Supervisor(SETTINGS), Sticks(0.5, -0.25, 0.5, 1.0)
    supervisor.on_gamepad(Gamepad.from_joy(*Gamepad(sticks).to_joy()), 0)
    assert supervisor.output(0.1) == sticks
    assert supervisor.output(0.6) == HOVER


def test_joy_follows_game_controller_node():
    assert Gamepad.from_joy([0.1, 0.2, 0.3, 0.4, -1, -1], [0] * 6 + [1]) == Gamepad(Sticks(0.4, 0.3, 0.2, 0.1), ENGAGE)
    assert Gamepad.from_joy([0, 0], []) is Gamepad.from_joy([0, math.nan, 0, 0], []) is None


def test_take_off_needs_a_fresh_press_and_centred_sticks():
    supervisor = Supervisor(SETTINGS)
    pads = [Gamepad(held=TAKE_OFF), Gamepad(), Gamepad(Sticks(up=1), TAKE_OFF), Gamepad(), Gamepad(held=TAKE_OFF)]
    assert [supervisor.on_gamepad(pad, 0) for pad in pads] == [None, None, None, None, Action.TAKE_OFF]


def test_a_landed_drone_does_not_engage_and_landing_ends_auto():
    supervisor = engaged()
    assert supervisor.on_gamepad(Gamepad(held=LAND), 0) == Action.LAND
    supervisor.flying_state = "landed"
    supervisor.on_gamepad(Gamepad(held=ENGAGE), 0)
    assert (supervisor.mode, supervisor.reason) == (Mode.MANUAL, "cannot engage: the drone is not airborne")


def test_the_motors_are_cut_only_by_a_second_of_the_chord():
    supervisor = engaged()
    actions = [supervisor.on_gamepad(Gamepad(held=CUT_MOTORS), tick / 4) for tick in range(1, 6)]
    assert actions == [None] * 4 + [Action.CUT_MOTORS]
    silent = engaged()
    assert [silent.on_gamepad(Gamepad(held=CUT_MOTORS), now) for now in (0.1, 2.0)] == [None, None]


axis = st.sampled_from([0.0, 0.0, 0.0, 0.0, 0.03, -0.4, 1.0])
pads = st.builds(
    Gamepad,
    st.just(HOVER) | st.builds(Sticks, axis, axis, axis, axis),
    st.sampled_from([frozenset(), ENGAGE, TAKE_OVER, LAND]),
)
number = st.floats(-5, 5) | st.floats()
events = st.tuples(
    st.floats(0, 0.4), st.none() | pads, st.none() | st.builds(Velocity, number, number, number), st.booleans()
)


@given(st.lists(events, max_size=40))
def test_the_human_wins_and_the_autopilot_needs_the_button_and_fresh_input(history):
    supervisor, now, commanded = engaged(), 0.0, 0.0
    for wait, pad, command, asking in history:
        now, before = now + wait, supervisor.mode
        feed(supervisor, now, without=["gamepad", "steering command"])
        supervisor.request = "unsure" if asking and wait > 0.3 else ""
        if command:
            supervisor.on_command(command, now)
            commanded = now
        if pad:
            supervisor.on_gamepad(pad, now)
        output = supervisor.output(now)

        assert all(abs(value) <= 1 for value in output)
        if pad and max(map(abs, pad.sticks)) > 0.05:
            assert supervisor.mode == Mode.MANUAL
            assert output == pytest.approx(pad.sticks, abs=0.05)
        if supervisor.mode == Mode.HOLD:
            assert output == HOVER
        if supervisor.mode == Mode.AUTO:
            assert before == Mode.AUTO or pad.held == ENGAGE
            assert now - commanded <= SETTINGS.command_timeout
            assert (supervisor.request, output.up) == ("", 0)
