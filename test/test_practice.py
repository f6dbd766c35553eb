"""`bench learn` in small: one short trail to learn from, and another to be examined on."""

from dataclasses import replace

from trailpilot.learning import imitation, practice
from trailpilot.learning.fine_tuning import FineTuning
from trailpilot.learning.recipes import LEARNING
from trailpilot.paths import SHIPPED_MODEL
from trailpilot.settings import load_settings


def test_a_takeover_at_one_crossing_spares_the_pilot_the_next(data, tmp_path, monkeypatch):
    monkeypatch.setattr(practice, "LENGTH", 20.0)
    settings = load_settings(None, "lockstep")
    tuning = FineTuning(SHIPPED_MODEL, replace(LEARNING, steps=40), 0, 0, 0, data)
    learner, other = practice.Trails(tuning, settings, tmp_path), [practice.hard_world(900, 8)]
    assert learner.examine(other)["interventions"] == 1
    assert 10 < imitation.imitate(learner, [practice.hard_world(900, 1)], imitation.when_unsure, 1000) < 80
    assert (learner.refused, learner.examine(other)["interventions"]) == (0, 0)


def test_bench_learn_draws_its_own_trails(refused):
    assert "unrecognized arguments: --course" in refused("bench", "learn", "--course", "gentle")
