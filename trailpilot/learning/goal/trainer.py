"""Teaches the sight network from the rooms' true geometry. Its place head learns afterwards, on the finished trunk."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from trailpilot.arrays import Array
from trailpilot.goal.grid import AHEAD, CELL, Pose
from trailpilot.goal.matching import likeness
from trailpilot.goal.optics import COLUMNS, JUDGED, RAYS, ROWS
from trailpilot.learning.device import DEVICE, reuse_memory, to_tensor
from trailpilot.learning.goal.network import SightNetwork
from trailpilot.learning.goal.views import Views
from trailpilot.learning.stepping import pace, seeded, take_steps

ROOMS, VIEWS, ALIGNED = 6, 6, 4  # in a batch; of each room; of those, that face one way
QUERIES = 128  # patches of each room that are compared with all others
SAME, APART = 0.17, 0.45  # m within which two patches show one spot, and beyond which they do not
CAUTION = 6.0  # the weight of a false match against a missed one
LEARNING_RATE = 3e-3
PLACE_BATCH = 256


class Truth(NamedTuple):
    """For each of some views."""

    images: Array
    depths: Array
    points: Array
    free: Array  # of the judged cells

    @classmethod
    def of(cls, views: Views) -> "Truth":
        cameras, room = views.cameras, views.room
        rays = np.array([camera.rotation.apply(RAYS) for camera in cameras])
        points = np.array(cameras)[:, None, :3] + rays * views.depths[..., None]
        cells = np.array(room.poses)[:, None, :2] + JUDGED @ _axes(room.poses)
        free = np.isin(cells @ [1, 1j], np.array(list(room.free)) @ [1, 1j])
        return cls(views.images, views.depths, points.astype(np.float32), free)

    def mirrored(self) -> "Truth":
        patches, cells = (
            np.arange(ROWS * COLUMNS).reshape(ROWS, -1)[:, ::-1].ravel(),
            np.lexsort((JUDGED * [1, -1]).T[::-1]),
        )
        return Truth(self.images[:, :, ::-1], self.depths[:, patches], self.points[:, patches], self.free[:, cells])


class SightTrainer:
    def __init__(self, rooms: list[Views], steps: int, seed: int) -> None:
        self.rooms, self.steps, self.seed = rooms, steps, seed
        reuse_memory()
        torch.manual_seed(seed)
        self.network = SightNetwork(pretrained=True).to(DEVICE, memory_format=torch.channels_last)  # type: ignore[call-overload]

    def learn_to_see(self, checkpoint: Path) -> None:
        truths, network = [Truth.of(views) for views in self.rooms], self.network.train()
        optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.03, fused=True)

        def step(number: int) -> dict[str, float]:
            rng = seeded(self.seed, number)
            chosen = rng.choice(len(truths), min(ROOMS, len(truths)), replace=False)
            batch = Truth(*map(np.concatenate, zip(*(_draw(rng, truths[index]) for index in chosen), strict=True)))
            depths, points, free = (torch.from_numpy(part).to(DEVICE) for part in batch[1:])
            output = network(_recolour(to_tensor(list(batch.images))))
            terms = {
                "depth": 4 * functional.l1_loss(output.log_depth, depths.log()),
                "match": _matching_loss(output.looks, points),
                "free": 3
                * functional.binary_cross_entropy_with_logits(network.free(output.layout), free.float(), _NEARNESS),
            }
            return self._descend(optimiser, terms, number)

        take_steps(step, self.steps, [network, optimiser], checkpoint)

    def learn_places(self, checkpoint: Path) -> None:
        """Where the middle of a room lies can be judged in any room. Which wall is which can only be remembered."""
        scenes, places, head = [], [], self.network.eval().place
        with torch.no_grad():
            for views in self.rooms:
                room = views.room
                poses = room.poses + [goal.pose for goal in room.goals]
                images = [*views.images, *views.photographs[: len(room.goals)]]
                scenes.append(self.network(to_tensor(images)).scene)
                middles = (room.walls.mean(axis=0) / CELL - np.array(poses)[:, None, :2]) @ _axes(poses).mT
                places.append(np.column_stack([np.array(poses)[:, 2], middles[:, 0]]))
        scene, place = torch.cat(scenes), torch.tensor(np.concatenate(places), dtype=torch.float32, device=DEVICE)
        optimiser, spread = torch.optim.AdamW(head.train().parameters(), weight_decay=0.1, fused=True), scene.std(dim=0)

        def step(number: int) -> dict[str, float]:
            chosen = seeded(self.seed, number).integers(len(scene), size=PLACE_BATCH)
            guess = head(scene[chosen] + 0.3 * spread * torch.randn_like(scene[chosen]))
            terms = {
                "wall": functional.cross_entropy(guess[:, :4], place[chosen, 0].long()),
                "middle": functional.smooth_l1_loss(guess[:, 4:], place[chosen, 1:]),
            }
            return self._descend(optimiser, terms, number)

        take_steps(step, self.steps, [head, optimiser], checkpoint)

    def _descend(self, optimiser: torch.optim.Optimizer, terms: dict[str, Tensor], number: int) -> dict[str, float]:
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * pace(number, self.steps)
        optimiser.zero_grad()
        torch.autograd.backward(list(terms.values()))
        optimiser.step()
        return {name: round(term.item(), 3) for name, term in terms.items()}


_NEARNESS = torch.tensor(6 / (JUDGED**2).sum(axis=1) ** 0.6, dtype=torch.float32, device=DEVICE)


def _axes(poses: list[Pose]) -> Array:
    """Ahead and left, as rows."""
    return np.array([[AHEAD[pose.heading], AHEAD[(pose.heading + 1) % 4]] for pose in poses])


def _draw(rng: np.random.Generator, truth: Truth) -> Truth:
    headings = np.where(np.arange(VIEWS) < ALIGNED, rng.integers(4), rng.integers(4, size=VIEWS))
    chosen = 4 * rng.integers(len(truth.images) // 4, size=VIEWS) + headings
    drawn = Truth(*(part[chosen] for part in truth))
    return drawn.mirrored() if rng.random() < 0.5 else drawn


def _recolour(images: Tensor) -> Tensor:
    """Each room as a whole gets other colours, and each view its own exposure."""
    rooms = len(images) // VIEWS
    eye = torch.eye(3, device=DEVICE)
    mix = torch.stack([eye[torch.randperm(3)] if torch.rand(()) < 0.6 else eye for _ in range(rooms)])
    mix = (mix + 0.08 * torch.randn_like(mix)).repeat_interleave(VIEWS, dim=0)
    mix = mix * (0.07 * torch.randn(len(images), 1, 1, device=DEVICE)).exp()
    pixels = images.permute(0, 2, 3, 1)
    return (pixels.flatten(1, 2) @ mix).reshape(pixels.shape).permute(0, 3, 1, 2).clamp(0, 1)


def _matching_loss(looks: Tensor, points: Tensor) -> Tensor:
    """Makes `likeness` the log-odds that patches of two views show one spot. A view of the next room is among them."""
    looks, points = (part.reshape(-1, VIEWS * ROWS * COLUMNS, part.shape[-1]) for part in (looks, points))
    view = torch.arange(looks.shape[1], device=DEVICE) // (ROWS * COLUMNS)
    asked = torch.randperm(len(view), device=DEVICE)[:QUERIES]
    distance, odds = torch.cdist(points[:, asked], points), likeness(looks[:, asked], looks)
    other_view = view[asked, None] != view
    same, apart = odds[(distance < SAME) & other_view], functional.softplus(odds) * (distance > APART)
    foreign = functional.softplus(likeness(looks[:, asked], looks.roll(1, 0)[:, view == 0]))
    return functional.softplus(-same).mean() + CAUTION * (apart.mean() + foreign.mean())
