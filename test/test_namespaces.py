"""What needs a network of its own: an independent client, and a second computer."""

import json
import shutil
import subprocess
import sys

import pytest
from launching import Launch

from trailpilot.paths import SHARE

UNSHARE = ["unshare", "--user", "--map-root-user", "--net"]
ALLOWED = shutil.which("ip") and subprocess.run([*UNSHARE, "true"], capture_output=True).returncode == 0
pytestmark = pytest.mark.skipif(not ALLOWED, reason="needs iproute2, and permission to make network namespaces")


def inside(script, folder):
    """Runs a script of test/isolated/ where there is nothing but loopback. Returns what it saw."""
    command = [*UNSHARE, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", sys.executable]
    with Launch([*command, SHARE / "test/isolated" / script], folder, 48, PYTHONPATH=str(SHARE)) as run:
        assert run.finish() == 0, run.output
    return json.loads((folder / "seen.json").read_text())


def test_pyparrot_flies_the_emulator(tmp_path):
    seen = inside("pyparrot_client.py", tmp_path)
    assert (seen["states"], seen["battery"], seen["max_tilt"]) == (["landed", "hovering", "landed"], 100, 15)
    assert seen["north"] > 0.3 < seen["east"]
    assert seen["true_x"] > 0.3 < -seen["true_y"]
    assert seen["video_frames"] > 5


def test_the_autopilot_flies_from_a_second_computer_and_hovers_when_the_cable_is_pulled(tmp_path):
    seen = inside("two_computers.py", tmp_path)
    assert seen == {"classifier here": False, "after the cut": "take over: no recent steering command"}
