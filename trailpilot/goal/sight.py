"""Runs a goal model on ONNX Runtime."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from trailpilot.arrays import Array, Image
from trailpilot.errors import BadInput
from trailpilot.goal.matching import TABLE, Patches
from trailpilot.perception.card import CARD, Card
from trailpilot.perception.preprocess import preprocess
from trailpilot.perception.runtime import open_session
from trailpilot.recording.images import read_image


class Seen(NamedTuple):
    log_depth: Array
    looks: Array
    free: Array  # dropout samples × judged cells; logits
    wall: Array  # log-probabilities of which wall is faced
    middle: Array  # cells ahead and left to the middle of the room

    @property
    def patches(self) -> Patches:
        return Patches(self.log_depth, self.looks)


class Sight:
    """`table` weighs what a `Matcher` finds, and `arrival` is the evidence that one view must give to end a trip."""

    def __init__(self, model: Path) -> None:
        self.card = Card.read(model, "goal")
        self._session = open_session(model, self.card)
        try:
            self.table = np.array(self.card.matching["table"], float).reshape(TABLE)
            self.arrival = float(self.card.matching["arrival"])
        except (KeyError, TypeError, ValueError) as error:
            raise BadInput(f"{model / CARD} is damaged ({type(error).__name__}: {error}); restore the model") from None

    def __call__(self, image: Image) -> Seen:
        return Seen(*self._session.run(None, {"image": preprocess(image, self.card.size)}))


def read_goal(path: str) -> Image:
    if not path:
        raise BadInput("no goal image was given; give a photograph, such as one from `goal photos`")
    return read_image(Path(path))
