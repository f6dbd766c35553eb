"""The graph's stages in one process, wired as launch/autopilot.launch.xml wires the nodes."""

from pathlib import Path

from trailpilot.arrays import Image
from trailpilot.control.craft import Action
from trailpilot.control.gamepad import Gamepad
from trailpilot.control.motion import Velocity
from trailpilot.control.steering import Steering
from trailpilot.control.supervisor import Mode, Supervisor
from trailpilot.perception.classifier import Classifier
from trailpilot.perception.ingest import Ingest
from trailpilot.perception.monitor import Monitor
from trailpilot.perception.prediction import Prediction
from trailpilot.settings import Settings


class Autopilot:
    def __init__(self, model: Path, settings: Settings) -> None:
        self.classifier = Classifier(model)
        card = self.classifier.card
        self.ingest = Ingest(card.size)
        self.steering = Steering(settings.steering, card.threshold)
        self.monitor = Monitor(settings.monitor, card.threshold)
        self.supervisor = Supervisor(settings.supervisor)

    def load(self, model: Path) -> None:
        """Another model of the same input size, in mid-flight."""
        self.classifier = Classifier(model)
        self.steering.threshold = self.monitor.threshold = self.classifier.card.threshold

    def on_frame(self, image: Image, now: float) -> tuple[Velocity, Prediction]:
        """Returns steering's command, and the prediction behind it."""
        prediction = self.classifier(self.ingest(image))
        command = self.steering.update(prediction, now)
        senses = self.supervisor.senses
        senses.on_picture(self.ingest.changed, now)
        senses.on_command(command, now)
        senses.on_uncertainty(prediction.uncertainty, now)
        senses.doubt = self.monitor.update(prediction, now)
        return command, prediction

    def on_gamepad(self, pad: Gamepad, now: float) -> Action | None:
        before = self.supervisor.mode
        action = self.supervisor.on_gamepad(pad, now)
        if before != self.supervisor.mode == Mode.AUTO:
            self.steering.reset()
        return action
