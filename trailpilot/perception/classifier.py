"""Runs a model on ONNX Runtime. Its dropout masks are fixed, so the same frame always gives the same answer."""

from pathlib import Path

from trailpilot.arrays import Array, Image
from trailpilot.perception.card import Card
from trailpilot.perception.prediction import Prediction
from trailpilot.perception.preprocess import preprocess
from trailpilot.perception.runtime import open_session


class Classifier:
    def __init__(self, model: Path) -> None:
        self.card = Card.read(model, "trail")
        self._session = open_session(model, self.card)

    def __call__(self, image: Image) -> Prediction:
        return Prediction(self._run("samples", image))

    def trail_map(self, image: Image) -> Array:
        """Where the model sees the trail: a coarse picture of probabilities."""
        return self._run("trail", image)

    def _run(self, output: str, image: Image) -> Array:
        result: Array = self._session.run([output], {"image": preprocess(image, self.card.size)})[0]
        return result
