"""The tracker on whole simulated matches. The long run is `python -m vision.simulation.benchmark`."""

import pytest

from scorekeeper.rules.games import GAMES
from scorekeeper.rules.games.choosing import chosen_rules
from scorekeeper.rules.house_rules import HouseRules
from vision.follow import replay
from vision.simulation import benchmark
from vision.simulation.marking.figures import Figures
from vision.simulation.marking.grading import grade
from vision.simulation.sensing.simulated_camera import SimulatedCamera
from vision.simulation.staging.staged_match import stage_match
from vision.simulation.troubles import USUAL
from vision.simulation.truth import timed_turns

FLOOR_HANDS = 10

TROUBLES = {
    "bump": 0.15,
    "camera_turned": 0.05,
    "cut": 1,
    "exact_pile": 1,
    "face_down_discard": 1,
    "flashed_card": 1,
    "glimpse": 0.3,
    "impatient": 1,
    "jokers": 1,
    "moved_pile": 0.15,
    "mug": 0.2,
    "passed_across": 1,
    "pile_triplet": 1,
    "quick_take": 1,
    "resting_arm": 0.2,
    "rethrow": 0.3,
    "squared_meld": 0.2,
    "strays": 1,
    "tossed_at_once": 1,
    "touching": 1,
    "unseen_discard": 0.1,
}


@pytest.mark.parametrize("seats", range(2, 7))
def test_orderly_play_is_exact_and_sure(seats):
    for hand in grade(stage_match(seats, seats, 1 + (seats == 2), {})).hands:
        assert hand.exact and hand.sure
        assert hand.turns_right == len(hand.true.turns)


@pytest.mark.parametrize("trouble", TROUBLES)
def test_the_score_is_exact_through(trouble):
    matches = (stage_match(seed, 3, 1, {trouble: TROUBLES[trouble]}) for seed in range(11, 80))
    (hand,) = grade(next(match for match in matches if trouble in dict(match.troubles).values())).hands
    assert hand.exact and not hand.said.fouls


def test_five_to_sixty_frames_a_second_give_the_same_game():
    # No quick takes: at five frames a second, such a discard is gone before it has been shown to lie.
    match = stage_match(4, 4, 1, {"card_by_card": 0.5, "impatient": 0.5})

    def game(rate):
        (said,) = replay(SimulatedCamera(match, rate).observations(), match.seats, match.dealer).hands
        return [(turn.seat, set(turn.cards)) for _, turn in timed_turns(said.hand)], said.hand.outcome

    assert game(5) == game(10) == game(60)


def test_accuracy_at_the_usual_noise_keeps_above_its_floor():
    """A small sample of the benchmark. Raise the floor when the tracker improves."""
    figures = Figures()
    for seed in range(FLOOR_HANDS):
        figures.add(seed, grade(stage_match(seed, 2 + seed % 5)))
    sums = figures.sums
    assert sums["exact"] >= FLOOR_HANDS - 1 and sums["right"] >= 0.94 * sums["turns"]
    assert sums["sure"] >= FLOOR_HANDS - 2 and sums["questions"] <= FLOOR_HANDS / 2
    assert sums["unexcused"] == sums["named"] == 0


def test_naming_the_winner_does_not_vouch_for_a_rummy_that_was_taken_for_two_turns():
    hand = benchmark.play(500006, USUAL, 10, HouseRules(decks=2, jokers=4)).hands[1]
    assert hand.true.hand.outcome.rummy
    assert hand.exact or not hand.sure


def test_an_old_discard_that_is_the_next_upcard_is_no_sign_that_the_camera_has_turned():
    first, second, *_ = benchmark.play(600007, USUAL, 10, chosen_rules(GAMES["gin"], [])).hands
    assert second.true.hand.entries[0].event.upcard in [turn.discard for _, turn in first.true.turns]
    assert second.exact


def test_an_answer_about_a_turn_that_was_miscounted_does_not_move_the_names():
    match = stage_match(713002, 4, 2, USUAL, rules=HouseRules(decks=2, jokers=4))
    assert [hand.said.hand.outcome.winner for hand in grade(match).hands] == [0, 0]


def test_an_answer_whose_arm_ends_up_in_another_seat_does_not_vouch_for_the_names():
    hands = grade(stage_match(932020, 2, 2, USUAL, rules=HouseRules(decks=2, jokers=4))).hands
    assert all(hand.exact for hand in hands)


def test_a_short_hand_that_is_badly_followed_still_leaves_a_row():
    hand = benchmark.play(932011, USUAL, 10, HouseRules(decks=2, jokers=4)).hands[2]
    assert hand.said and (hand.exact or not hand.sure)


def test_leaning_over_the_pile_while_the_only_meld_is_squared_up_ends_no_hand():
    hand, *others = grade(stage_match(320874, 6, 2, USUAL)).hands
    assert {"leaning_in", "squared_meld"} <= {name for _, name in hand.troubles}
    assert hand.exact and len(others) == 1


def test_a_held_card_that_passes_just_over_a_lying_one_is_not_named():
    hands = benchmark.play(942005, USUAL, 10, HouseRules(decks=2, jokers=4)).hands
    assert hands[3].held_legible and not hands[3].held_named


def test_a_wrong_starter_is_asked_about_if_the_dealers_arm_was_missed():
    hand = benchmark.play(942019, USUAL, 10, HouseRules(decks=2, jokers=4)).hands[0]
    assert hand.exact and hand.questions


def test_a_lay_off_that_was_passed_across_does_not_end_the_hand_surely_enough_to_tell_a_fan():
    hand = benchmark.play(972040, USUAL, 10, HouseRules(decks=2, jokers=4)).hands[0]
    assert hand.held_legible and not hand.held_named
