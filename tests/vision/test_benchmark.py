"""The marking is checked against stand-in trackers whose faults are known."""

import re
from dataclasses import replace

import pytest

from scorekeeper.match.hand import Entry
from scorekeeper.rules.cards import DECK
from scorekeeper.rules.count import Counted
from vision.follow import Replay, ReplayedHand
from vision.simulation import benchmark
from vision.simulation.marking import grading
from vision.simulation.marking.answering import Onlooker
from vision.simulation.marking.figures import Figures
from vision.simulation.sensing.simulated_camera import SimulatedCamera
from vision.simulation.staging.staged_match import stage_match
from vision.tracking.report import Choice, Question

MATCH = stage_match(1, 3, 2, chances={})
FIRST, SECOND = (true.hand for true in MATCH.hands)


def marked(monkeypatch, *hands, match=MATCH):
    def tracker(observations, *_):
        list(observations)
        return Replay([ReplayedHand(hand, ()) for hand in hands])

    monkeypatch.setattr(grading, "replay", tracker)
    figures = Figures()
    figures.add(1, grading.grade(match, frames_per_second=2))
    return figures


def miscounted(hand, doubts=()):
    """One card is swapped for another that the hand's own checks cannot object to."""
    deal = hand.deal
    seen = {*deal.melded, *deal.buried, *deal.count.cards}
    wrong = next(card for card in deal.count.cards if not any(card in known for known in deal.known_held))
    other = next(card for card in DECK if card not in seen and min(card.rank, 10) != min(wrong.rank, 10))
    count = Counted(tuple(other if card == wrong else card for card in deal.count.cards))
    return hand.amended(len(hand.entries) - 1, (Entry(count, doubts=doubts),))


def test_the_truth_itself_gets_full_marks(monkeypatch):
    sums = marked(monkeypatch, FIRST, SECOND).sums
    assert (sums["hands"], sums["exact"], sums["sure"], sums["unexcused"]) == (2, 2, 2, 0)
    assert sums["right"] == sums["turns"] == sums["turns said"] > 10


def test_a_wrong_score_is_listed_by_whether_it_came_with_a_warning(monkeypatch):
    figures = marked(monkeypatch, miscounted(FIRST), miscounted(SECOND, doubts=("a card is doubtful",)))
    assert (figures.sums["exact"], figures.sums["unexcused"]) == (0, 1)
    assert list(figures.lines())[-2:] == [
        "\nSure and wrong (seed/hand): 1/1",
        "\nWrong, with a warning (seed/hand): 1/2",
    ]


def test_only_a_misread_card_in_the_count_excuses_a_sure_and_wrong_hand(monkeypatch):
    sums = marked(monkeypatch, miscounted(FIRST), SECOND, match=replace(MATCH, chances={"misread": 1})).sums
    assert (sums["excused"], sums["unexcused"], sums["misread"]) == (1, 0, sums["cards"])


def test_missed_and_made_up_hands_and_turns_count_against(monkeypatch):
    gap = replace(SECOND, entries=SECOND.entries[:1] + SECOND.entries[2:])
    sums = marked(monkeypatch, gap).sums
    assert (sums["exact"], sums["right"]) == (1, len(MATCH.hands[1].turns) - 1)
    sums = marked(monkeypatch, FIRST, FIRST, SECOND).sums
    assert (sums["hands"], sums["extra"], sums["unexcused"]) == (2, 1, 1)


def test_held_cards_are_counted_when_they_get_through_and_when_they_are_named(monkeypatch):
    match = stage_match(1, 3, 1, {"held_fans": 1, "tipped_fan": 1})
    (true,) = match.hands
    counted = set(true.hand.deal.count.cards)
    fan = next(fan for fan in match.script.fans if counted & set(fan.cards) and fan.end - fan.start > 3)
    kept_to_the_end = tuple(counted & set(fan.cards))

    def marks(log_odds, mentions, guessing=False):
        def tracker(observations, *_):
            read = {
                each.reading.name
                for seen in observations
                if seen.seconds <= fan.end
                for each in seen.sightings
            }
            said = [(seconds, card) for seconds, card in mentions if guessing or str(card) in read]
            return Replay([ReplayedHand(true.hand, ())], mentions=said)

        monkeypatch.setattr("vision.perception.lying.LyingCards.log_odds", lambda *_: log_odds)
        monkeypatch.setattr(grading, "replay", tracker)
        (hand,) = grading.grade(match, frames_per_second=1).hands
        return hand.held_legible, hand.held_let_through, hand.held_named

    legible, let_through, named = marks(-10.0, ())
    assert (legible > 21, let_through, named) == (True, 0, 0)
    blurted = [(fan.end, card) for card in kept_to_the_end]
    assert marks(10.0, blurted) == (legible, legible, len(kept_to_the_end))
    assert marks(-10.0, blurted, guessing=True) == (legible, 0, 0)


def answer(key, choices, seconds, match=MATCH):
    camera = SimulatedCamera(match, 1)
    onlooker = Onlooker(match, camera)
    next(seen for seen in onlooker.watching(camera.observations()) if seen.seconds > seconds)
    return onlooker.answer(Question(key, "?", tuple(map(Choice, choices))), None)


def test_the_onlooker_tells_the_truth_as_it_stands_at_the_time():
    (at, turn), (out_at, last) = MATCH.hands[0].turns[1], MATCH.hands[0].turns[-1]
    assert answer(f"who:{turn.discard}:{at}", "012", at + 2) == str(turn.seat)
    assert answer(f"who:{turn.discard}:{at}", set("012") - {str(turn.seat)}, at + 2) is None
    assert answer("out:1.0", [*"012", "nobody"], out_at - 3) == "nobody"
    assert answer("out:1.0", [*"012", "nobody"], out_at + 1) == str(last.seat)
    with pytest.raises(ValueError, match="has not learned"):
        answer("weather:today", "01", 1)


def test_the_onlooker_has_no_answer_before_the_first_deal():
    later = replace(MATCH, hands=(replace(MATCH.hands[0], start_seconds=5.0),))
    assert answer("out:1.0", [*"012", "nobody"], 1, later) is None


def test_the_onlooker_names_a_misread_card():
    match = replace(MATCH, chances={"misread": 1})
    piece, seen = next(iter(SimulatedCamera(match).misreader.misread.items()))
    names = [str(seen), str(piece.card)]
    assert answer("card:" + ":".join(names), names, FIRST.entries[0].at_seconds, match) == str(piece.card)


def test_the_command_runs_the_real_tracker(monkeypatch, capsys):
    monkeypatch.setattr(benchmark, "HANDS_A_MATCH", 1)
    benchmark.main(["--hands", "1", "--seed", "3", "--noise", "0", "--fps", "5"])
    assert re.search(r"Exact +100.00% \(1 of 1\)", capsys.readouterr().out)
    benchmark.main(["--show", "3", "--noise", "0", "--fps", "5"])
    lines = capsys.readouterr().out.splitlines()
    assert lines[1] == "Hand 1: exact"
    assert lines[4].count("dealt") == 2
