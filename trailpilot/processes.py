"""How processes end, and workers that never outlive their parent."""

import ctypes
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

ENDINGS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
PR_SET_PDEATHSIG = 1
MOST_WORKERS = 8

Job = TypeVar("Job")
Result = TypeVar("Result")


def end_with_parent(parent: int) -> None:
    """Call in a worker: it is terminated when `parent` dies, however that happens, and leaves Ctrl-C to `parent`."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)
    if os.getppid() != parent:
        signal.raise_signal(signal.SIGTERM)


def in_parallel(work: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[Result]:
    """In order, with a worker for each core."""
    workers = min(len(jobs), len(os.sched_getaffinity(0)), MOST_WORKERS)
    if workers:
        with multiprocessing.get_context("spawn").Pool(workers, end_with_parent, [os.getpid()]) as pool:
            yield from pool.imap(work, jobs)
