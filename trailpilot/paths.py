"""Where the shipped config, launch files, models and worlds are."""

from pathlib import Path


def _share() -> Path:
    """The checkout itself, or share/trailpilot under the prefix that pip or colcon installed to."""
    package = Path(__file__).resolve().parent
    candidates = [package.parent, *(parent / "share/trailpilot" for parent in package.parents)]
    return next(folder for folder in candidates if (folder / "launch").is_dir() and (folder / "worlds").is_dir())


SHARE = _share()
SHIPPED_MODEL = SHARE / "models/trail"
