"""Ending a hand on the players' word, and whether it then scores double."""

from dataclasses import replace

from scorekeeper.match import recounts, repairs
from scorekeeper.match.hand import DOUBLE_ASKED, Answered, Hand
from scorekeeper.rules.events import Turn
from scorekeeper.rules.games import game_of
from scorekeeper.rules.refusal import Refusal

_DOUBLE_ON = Answered(DOUBLE_ASKED.question, "on")


def gone_out(
    hand: Hand, winner: int, rummy: bool | None = None, in_progress: Turn | None = None, watched: bool = False
) -> Hand:
    """End the hand with this winner.

    If `rummy` is None, the record decides it, or else the players are asked.

    `in_progress` is what the camera has seen of the present turn. If `watched`, it will see the rest.
    """
    if winner not in range(hand.seats):
        raise Refusal("there is no such player")
    was = hand.deal
    if in_progress and in_progress.tabled and in_progress.seat == winner:
        hand = repairs.with_last_turn(hand, in_progress)
    elif watched and was.declared and was.winner != winner and not hand.count_is_tapped:
        hand = repairs.without_ending(hand)  # the camera made that count on the word that another went out
    if rummy is None:
        rummy, pin = _double_by_the_record(hand, winner, was.has_tabled[winner], watched)
    else:
        answers = winner == was.winner and (was.rummy or DOUBLE_ASKED in hand.pins)
        pin = _DOUBLE_ON if rummy else repairs.NO_DOUBLE if answers else None
    others = (each for each in hand.pins if each not in (DOUBLE_ASKED, _DOUBLE_ON, repairs.NO_DOUBLE))
    hand = replace(hand, pins=(*others, pin) if pin else tuple(others))
    return recounts.with_winner(hand, winner, rummy)


def _double_by_the_record(
    hand: Hand, winner: int, had_tabled: bool, watched: bool
) -> tuple[bool, Answered | None]:
    """Whether it is a rummy, and what is known of the players' word on that."""
    said = next((pin for pin in (DOUBLE_ASKED, _DOUBLE_ON, repairs.NO_DOUBLE) if pin in hand.pins), None)
    if winner == hand.deal.winner and hand.deal.declared:
        return hand.deal.rummy, said
    played, ender = repairs.without_ending(hand).deal, game_of(hand.rules).end_of_hand(hand.rules).ender
    if played.winner == winner:
        return played.rummy, None
    if had_tabled or not (ender and ender.doubles):
        return False, None
    if said == _DOUBLE_ON:
        return True, said
    if played.opening:  # no turn was followed, so the switch is the players' only word
        return False, None
    if watched and played.winner is None:
        return played.has_tabled[winner], None
    return False, DOUBLE_ASKED
