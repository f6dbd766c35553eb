"""Starts a launch file's nodes and sees them all out, as `ros2 launch` would."""

import os
import signal
import subprocess
import time
from contextlib import suppress

from trailpilot.cli.launch_file import NodeProcess
from trailpilot.errors import Failure

FAREWELLS = [(signal.SIGINT, 15.0), (signal.SIGTERM, 5.0), (signal.SIGKILL, 5.0)]  # and seconds to heed each


def launch(nodes: list[NodeProcess]) -> int:
    """Returns the exit status of the node that ended the launch. One that was killed is a Failure."""
    running: dict[subprocess.Popen[bytes], NodeProcess] = {}
    try:
        for node in nodes:  # in process groups of their own, so that Ctrl-C reaches each once, from here
            running[subprocess.Popen(node.command, env=node.environment, stdin=subprocess.DEVNULL, process_group=0)] = (
                node
            )
        while running:
            os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOWAIT)
            for process in [process for process in running if process.poll() is not None]:
                node = running.pop(process)
                if node.ends_launch and process.returncode not in (0, 1, 2):
                    raise Failure(f"the {node.name} node was stopped from outside, which ends the launch")
                if node.ends_launch:
                    return process.returncode
        return 0
    finally:
        _stop(list(running))


def _stop(processes: list[subprocess.Popen[bytes]]) -> None:
    for farewell, patience in FAREWELLS:
        deadline = time.monotonic() + patience
        for process in processes:
            process.send_signal(farewell)
        with suppress(subprocess.TimeoutExpired, KeyboardInterrupt):
            for process in processes:
                process.wait(max(deadline - time.monotonic(), 0))
