"""The decoder's costs are counted by laying acts beside the truth."""

import json
import math

import pytest

from vision.simulation import fit_costs
from vision.tracking.turns import costs


def counts(monkeypatch, chances):
    monkeypatch.setattr(fit_costs, "CHANCES", chances)
    return fit_costs.counted(fit_costs.occasions(watched_hands=1))


def test_orderly_play_is_due_no_cost(monkeypatch):
    counted = counts(monkeypatch, {})
    assert len(counted) > 12 and not any(due for due, _ in counted.values())


@pytest.mark.parametrize(
    ("trouble", "cost"), [("arm_missed", "UNSEEN_DRAW"), ("taken_back", "TAKEN_BACK"), ("misread", "MISREAD")]
)
def test_a_trouble_is_counted_at_about_its_rate(monkeypatch, trouble, cost):
    due, occasions = counts(monkeypatch, {trouble: 0.3})[cost]
    assert 0.1 < due / occasions < 0.5


def test_the_decoder_pays_the_odds_against_each_stored_count():
    for name, (due, occasions) in json.loads(costs.COUNTS_FILE.read_text()).items():
        assert getattr(costs, name) == pytest.approx(max(0, math.log((occasions - due + 1) / (due + 1))))


def test_too_few_hands_leave_the_stored_counts_alone(tmp_path, capsys):
    with pytest.raises(SystemExit):
        fit_costs.main(["--hands", "0", "--out", str(tmp_path / "counts.json")])
    assert "too few hands" in capsys.readouterr().err and not list(tmp_path.iterdir())
