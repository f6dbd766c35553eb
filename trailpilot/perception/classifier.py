"""Runs a model on ONNX Runtime. Its dropout masks are fixed, so the same frame always gives the same answer."""

from pathlib import Path

import onnxruntime

from trailpilot.arrays import Array, Image
from trailpilot.errors import BadInput
from trailpilot.perception.card import ONNX, Card
from trailpilot.perception.prediction import Prediction
from trailpilot.perception.preprocess import preprocess


class Classifier:
    def __init__(self, model: Path) -> None:
        self.card = Card.read(model)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(model / ONNX, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no narrower class
            raise BadInput(
                f"{model / ONNX} is missing or damaged ({type(error).__name__}); restore the model"
            ) from None
        if self._session.get_inputs()[0].shape != [*self.card.size[::-1], 3]:
            raise BadInput(f"{model / ONNX} does not take the size that its card gives; restore the model")

    def __call__(self, image: Image) -> Prediction:
        return Prediction(self._run("samples", image))

    def trail_map(self, image: Image) -> Array:
        """Where the model sees the trail: a coarse picture of probabilities."""
        return self._run("trail", image)

    def _run(self, output: str, image: Image) -> Array:
        result: Array = self._session.run([output], {"image": preprocess(image, self.card.size)})[0]
        return result
