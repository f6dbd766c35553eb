"""The columns that `predict` and `replay` share."""

from trailpilot.control.motion import Velocity
from trailpilot.perception.labels import CLASSES
from trailpilot.perception.prediction import Prediction

COLUMNS = [
    *(f"{head}_{name}" for head, names in CLASSES.items() for name in names),
    "uncertainty",
    "takeover",
    "vy",
    "wz",
]


def row(prediction: Prediction, takeover: bool, command: Velocity) -> list[float]:
    numbers = [*prediction.classes.ravel().tolist(), prediction.uncertainty, int(takeover), command.vy, command.wz]
    return [round(number, 6) for number in numbers]
