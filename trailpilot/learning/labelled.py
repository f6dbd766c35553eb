"""Reads a labelled folder: labels.csv beside the images, and an optional no_trail/."""

import csv
import itertools
import re
from pathlib import Path
from typing import NamedTuple

from trailpilot.errors import BadInput
from trailpilot.perception.labels import CLASSES
from trailpilot.recording.images import IMAGE_SUFFIXES, find_files

COLUMNS = ("image", *CLASSES)


class LabelledImage(NamedTuple):
    path: Path
    classes: tuple[int, ...]  # heading and lateral, as indices


def read_labels(folder: Path) -> list[LabelledImage]:
    path = _entry(folder, "labels.csv")
    if not path.is_file():
        raise BadInput(f"{folder} has no labels.csv; it needs the columns {','.join(COLUMNS)}")
    try:
        header, rows = _table(path)
    except (UnicodeDecodeError, csv.Error) as error:
        raise BadInput(f"{path} is not CSV in UTF-8 ({error}); save it as that") from None
    labelled: dict[Path, tuple[int, ...]] = {}
    for number, cells in rows:
        if not any(cells) or [cell.lower() for cell in cells] == header:
            continue
        row = dict(zip(header, cells, strict=False))
        image = folder / row.get("image", "").replace("\\", "/")
        if not image.is_file():
            raise BadInput(f"{path}, line {number}: there is no image {row.get('image', '')!r}")
        classes = tuple(_class(row.get(head, ""), head, f"{path}, line {number}") for head in CLASSES)
        if labelled.setdefault(image, classes) != classes:
            raise BadInput(f"{path}, line {number}: {row['image']} has other labels further up; keep one row")
    if not labelled:
        raise BadInput(f"{path} has no rows under its header")
    return [LabelledImage(*entry) for entry in labelled.items()]


def no_trail_images(folder: Path) -> list[Path]:
    inner = _entry(folder, "no_trail")
    return find_files([inner], IMAGE_SUFFIXES) if inner.is_dir() else []


def _entry(folder: Path, name: str) -> Path:
    """In any letter case."""
    if not folder.is_dir():
        raise BadInput(f"{folder} is not a folder")
    return min((path for path in folder.iterdir() if path.name.lower() == name), default=folder / name)


def _table(path: Path) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The header's names, and the rows below it with their line numbers. Titles may stand above it."""
    lines = path.read_text(encoding="utf-8-sig").splitlines(keepends=True)
    for start, separator in itertools.product(range(min(len(lines), 50)), ",;\t|"):
        reader = csv.reader(itertools.islice(lines, start, None), delimiter=separator, skipinitialspace=True)
        header = [cell.strip().lower() for cell in next(reader)]
        if all(header.count(column) == 1 for column in COLUMNS):
            return header, [(start + reader.line_num, [cell.strip() for cell in row]) for row in reader]
    raise BadInput(f"{path} has no header; one row must name each of {', '.join(COLUMNS)} once")


def _class(word: str, head: str, where: str) -> int:
    name = re.sub("^centre$", "center", word.lower())
    if name not in CLASSES[head]:
        raise BadInput(f"{where}: {head} is {word!r}; it must be one of {', '.join(CLASSES[head])}")
    return CLASSES[head].index(name)
