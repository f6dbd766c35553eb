"""Frees the shared memory of ROS nodes that were killed. Fast DDS leaves each one's 32 MB behind until a reboot."""

import fcntl
import time
from contextlib import suppress
from pathlib import Path

SETTLED = 10.0  # s; a younger lock may belong to a node that has yet to take it


def free_abandoned_segments() -> None:
    """A live node holds an exclusive lock beside its segment. `fastdds shm clean` goes by the same sign."""
    for lock in Path("/dev/shm").glob(f"fastrtps_{'[0-9a-f]' * 16}_el"):
        with suppress(OSError), lock.open("rb") as file:
            if time.time() - lock.stat().st_mtime > SETTLED:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                lock.with_name(lock.name.removesuffix("_el")).unlink(missing_ok=True)
                lock.unlink()
