"""The processor time and memory of a process and all its descendants."""

import time

import psutil


class Usage:
    """From when it is made."""

    def __init__(self, pid: int) -> None:
        root = psutil.Process(pid)
        self._processes = [root, *root.children(recursive=True)]
        self._resident, self._began_at, self._used = self._megabytes("rss"), time.monotonic(), self._seconds()

    def figures(self) -> dict[str, float]:
        """A proportional size counts a shared page once, but falls when other programs start, so growth is by RSS."""
        cores = (self._seconds() - self._used) / (time.monotonic() - self._began_at)
        return {
            "processes": len(self._processes),
            "cores": round(cores, 2),
            "memory_mb": round(self._megabytes("pss")),
            "memory_growth_mb": round(self._megabytes("rss") - self._resident, 1),
        }

    def _seconds(self) -> float:
        return float(sum(sum(process.cpu_times()[:2]) for process in self._processes))

    def _megabytes(self, kind: str) -> float:
        return float(sum(getattr(process.memory_full_info(), kind) for process in self._processes)) / 1e6
