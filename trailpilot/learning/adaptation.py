"""Fits a model to the user's footage, checks that it has forgotten nothing, and shows the difference."""

from dataclasses import asdict, replace
from pathlib import Path

import cv2

from trailpilot.arrays import Image
from trailpilot.control.steering import Steering
from trailpilot.errors import Failure
from trailpilot.learning.dataset import read_dataset
from trailpilot.learning.export import load_network
from trailpilot.learning.photos import Photo
from trailpilot.learning.recipes import Recipe
from trailpilot.learning.trainer import Trainer
from trailpilot.learning.validation import Validation
from trailpilot.learning.workshop import Workshop
from trailpilot.perception.classifier import Classifier
from trailpilot.perception.labels import CLASSES
from trailpilot.perception.preprocess import preprocess
from trailpilot.recording import page
from trailpilot.recording.annotate import annotate, tint_trail
from trailpilot.settings import load_settings

PAGE = "before-and-after.html"
TOLERANCE = 0.02  # how far a figure may slip on held-out simulator frames: twice its sampling error
WORLD_SEEDS = 2**32  # added to the seed, so that these worlds are none that `dataset` or `train` can render
HELD_OUT_EVERY = 4  # worlds; with fewer held out, chance alone would often exceed the tolerance
SHOWN = 8

Scores = dict[str, dict[str, float]]


def adapt(model: Path, footage: list[Image], out: Path, recipe: Recipe, worlds: int, frames: int, seed: int) -> None:
    before, network = Classifier(model), load_network(model)
    recipe = replace(recipe, dropout=network.classes.rate, geometry=recipe.geometry if network.reads_map else 0)
    job = asdict(recipe) | {"model": asdict(before.card), "worlds": worlds, "frames": frames, "seed": seed}
    workshop = Workshop(out, footage, job)
    material = workshop.material(read_dataset(workshop.render(worlds, frames, WORLD_SEEDS + seed), HELD_OUT_EVERY))
    card = workshop.train(Trainer(recipe, material, seed, network), {"adapted_from": before.card.training})

    old, new = Validation(material).score(before), card.training["held_out"]
    if worse := regressions(old["simulator"], new["simulator"]):
        workshop.discard()
        raise Failure(
            f"no model was delivered, as it got worse on held-out simulator frames: {worse}; try fewer --steps"
        )
    _write_page(workshop.model / PAGE, (old, new), (before, Classifier(workshop.model)), material.held_out_photos)
    workshop.deliver()


def regressions(old: dict[str, float], new: dict[str, float]) -> str:
    """The figures that slipped by more than TOLERANCE. False and missed requests count together, as they trade off."""

    def figures(scores: dict[str, float]) -> dict[str, float]:
        errors = scores.get("false_requests", 0) + scores.get("missed_requests", 0)
        return {head: scores[head] for head in CLASSES if head in scores} | {"right requests": 1 - errors / 2}

    was, now = figures(old), figures(new)
    return ", ".join(f"{name} {was[name]:.1%} to {now[name]:.1%}" for name in was if now[name] < was[name] - TOLERANCE)


def _write_page(
    path: Path, scores: tuple[Scores, Scores], models: tuple[Classifier, Classifier], photos: list[Photo]
) -> None:
    old, new = scores
    rows = [
        (domain, name.replace("_", " "), f"{old[domain][name]:.1%}", f"{value:.1%}")
        for domain in new
        for name, value in new[domain].items()
    ]
    settings = load_settings().steering

    def seen_by(model: Classifier, label: str, image: Image) -> Image:
        prediction, threshold = model(image), model.card.threshold
        command = Steering(settings, threshold).command(prediction)
        return annotate(tint_trail(image, model.trail_map(image)), command, prediction.uncertainty, threshold, label)

    pairs = []
    for photo in photos[:: 1 + (len(photos) - 1) // SHOWN]:
        image = preprocess(photo.image, (320, 180))
        pair = cv2.vconcat([seen_by(models[0], "before", image), seen_by(models[1], "after", image)])
        pairs.append((pair, "The trail that each model sees, and its command"))
    page.write_page(
        path,
        "Before and after adaptation",
        "Nothing here was trained on. Your footage has no labels, so its figures are agreement with the masks of a "
        "large teacher model: look at the pictures too.",
        {"Figures": page.table(["held-out", "figure", "before", "after"], rows), "Your footage": page.gallery(pairs)},
    )
