"""The processor time and memory of a process and all its descendants."""

import time

import psutil


class Usage:
    """From when it is made."""

    def __init__(self, pid: int) -> None:
        root = psutil.Process(pid)
        self._processes = [root, *root.children(recursive=True)]
        self._first_megabytes, self._began_at, self._used = self._megabytes(), time.monotonic(), self._seconds()

    def figures(self) -> dict[str, float]:
        cores, megabytes = (self._seconds() - self._used) / (time.monotonic() - self._began_at), self._megabytes()
        return {
            "processes": len(self._processes),
            "cores": round(cores, 2),
            "memory_mb": round(megabytes),
            "memory_growth_mb": round(megabytes - self._first_megabytes, 1),
        }

    def _seconds(self) -> float:
        return float(sum(sum(process.cpu_times()[:2]) for process in self._processes))

    def _megabytes(self) -> float:
        """Proportional set sizes, so that a page which several share counts once."""
        return float(sum(process.memory_full_info().pss for process in self._processes)) / 1e6
