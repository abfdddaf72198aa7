"""A small sample of `python -m tests.benchmarks.interruptions`."""

import pytest

from tests.benchmarks.interruptions import KINDS, marked, match_and_plan
from vision.simulation.troubles import CLOSE, USUAL

SEEDS = range(300, 310)


@pytest.mark.parametrize("seed", SEEDS)
def test_an_interrupted_hand_has_its_true_score_or_a_warning(seed):
    match, plan = match_and_plan(seed, CLOSE)
    for number, hand in enumerate(marked(match, plan)):
        if not (hand.exact or hand.warned):
            # A plainly misread card gives no sign, so that hand must only be as it is uninterrupted.
            assert hand.misread, hand.interruptions
            assert hand.result[1] == marked(match, [])[number].result[1]


def test_the_sample_has_every_kind_of_interruption():
    assert {each.kind for seed in SEEDS for each in match_and_plan(seed, CLOSE)[1]} == set(KINDS)


def test_a_camera_that_is_lost_for_the_first_turn_does_not_take_a_meld_for_the_pile():
    assert all(hand.exact for hand in marked(*match_and_plan(320270, USUAL)))
