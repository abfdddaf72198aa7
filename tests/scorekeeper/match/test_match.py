import random
from contextlib import suppress
from dataclasses import replace
from functools import reduce

import pytest

from scorekeeper.match.changes import (
    Agreed,
    Amended,
    Banked,
    Began,
    Corrected,
    Redealt,
    Redone,
    Seated,
    Undone,
)
from scorekeeper.match.hand import Author, Entry
from scorekeeper.match.log import Log, final_match, folded
from scorekeeper.match.match import Result
from scorekeeper.match.players import seat_of, seating
from scorekeeper.rules.events import Resync
from scorekeeper.rules.goal import Goal, GoalKind
from scorekeeper.rules.house_rules import USUAL, HouseRules
from scorekeeper.rules.refusal import Refusal
from tests.scorekeeper.game_records import followed, new_match, turn

TWO_HANDS = Goal(GoalKind.HANDS, 2)


def after(*changes, goal=None):
    return reduce(Log.then, changes, Log(new_match(goal=goal)))


def won(name, points):
    return Banked(Result(name, False, points))


def seen(record, keep=0):
    return Amended(keep, followed(record).entries[keep:], (), Author.CAMERA)


@pytest.mark.parametrize(
    ("names", "reason"),
    [
        (["Ann"], "2 to 8"),
        (list("ABCDEFGHI"), "2 to 8"),
        (["Ann", " "], "empty"),
        (["Ann", "\u200b"], "empty"),
        (["Ann", " ann "], "two players are called ann"),
        (["Zoë", "Zoe\u0308"], "two players"),
        (["Ann", "B\0"], "control"),
        (["Ann", "B" * 101], "at most 100"),
    ],
)
def test_bad_names_are_refused(names, reason):
    with pytest.raises(Refusal, match=reason):
        seating(names)


def test_names_may_be_anything_else():
    names = ('<b>"O\'Neil"</b>', "👩‍👩‍👧", "=1+1", "محمد", "美咲")
    assert seating(names) == names
    assert seat_of(" ANN", ("Bo", "Ann")) == 1


def test_the_suggested_target():
    assert [new_match(seats).goal.number for seats in (2, 3, 6)] == [100, 250, 250]


def test_the_deal_passes_clockwise_except_after_a_void_hand():
    changes = [won("East", 5), Banked(Result()), Redealt(), won("East", 5), won("East", 5)]
    matches = [after(*changes[:count]).match for count in range(6)]
    assert [match.hand.dealer for match in matches] == [0, 1, 1, 1, 2, 0]
    assert len({match.hand.key for match in matches}) == 6
    assert (len(matches[-1].sheet), matches[-1].hands_played) == (4, 3)


def test_a_match_ends_at_its_total():
    assert after(won("East", 249)).match.winners == ()
    assert after(won("East", 249), won("East", 1)).match.winners == ("East",)


def test_a_tie_is_shared_and_one_more_hand_settles_it():
    tied = after(won("East", 20), Banked(Result()), won("South", 20), goal=TWO_HANDS)
    assert tied.match.winners == ("East", "South")
    more = tied.then(Agreed(Goal(GoalKind.HANDS, 3), USUAL))
    assert not more.match.finished
    assert more.then(won("South", 1)).match.winners == ("South",)


def test_leavers_keep_their_totals_but_cannot_win_and_joiners_start_at_nothing():
    match = after(won("East", 90), Seated(("North", "West"), 1), won("West", 5), goal=TWO_HANDS).match
    assert match.totals == {"North": 0, "East": 90, "South": 0, "West": 5}
    assert (match.winners, match.hand.deal.held) == (("West",), (10, 10))


def test_reseating_the_same_players_keeps_the_hand():
    before = after(seen("East discard 2C"))
    match = before.then(Seated(("South", "North", "East"), 0)).match
    assert (match.hand, match.players[1]) == (before.match.hand, "North")


def test_banked_points_outlast_a_change_of_rules():
    log = after(seen("East meld 5H 6H 7H 8H  meld 3C 3D 3S  discard 2C \n count AS"))
    log = log.then(Banked(replace(log.match.result, waiting=False))).then(
        Agreed(TWO_HANDS, HouseRules(ace_points=15))
    )
    assert log.match.totals["East"] == 2
    assert log.match.sheet[0].result.warnings == ("1 of 14 cards seen",)
    assert log.match.hand.rules.ace_points == 15


def test_editing_an_old_hand_moves_the_totals_and_the_winner():
    log = after(won("East", 30), won("South", 20), goal=TWO_HANDS)
    match = log.then(Corrected(0, Result("North", True, 10))).match
    assert (match.totals, match.winners) == ({"North": 10, "East": 0, "South": 20}, ("South",))
    assert not log.then(Corrected(0, Result())).match.finished
    with pytest.raises(Refusal, match="played that hand"):
        log.then(Corrected(0, Result("West", False, 10)))
    with pytest.raises(Refusal, match="no such hand"):
        log.then(Corrected(-1, Result()))


def test_undo_and_redo_walk_through_everything():
    changes = [seen("East discard 2C"), won("East", 9), Seated(("North", "West"), 0), Corrected(0, Result())]
    matches = [after(*changes[:count]).match for count in range(5)]
    log = after(*changes)
    for earlier in matches[-2::-1]:
        log = log.then(Undone())
        assert log.match == earlier
    with pytest.raises(Refusal, match="nothing to undo"):
        log.then(Undone())
    for later in matches[1:]:
        log = log.then(Redone())
        assert log.match == later


def test_a_new_change_leaves_nothing_to_redo():
    with pytest.raises(Refusal, match="nothing to redo"):
        after(won("East", 9), Undone(), won("South", 9), Redone())


def test_undo_takes_back_a_turn_with_the_cameras_second_thoughts_about_it():
    log = after(seen(""), seen("East discard 2C", 1), seen("East discard 3C", 1), Undone())
    assert len(log.match.hand.entries) == 1
    assert log.then(Redone()).match.hand.entries[1] == Entry(turn("East discard 3C"), Author.CAMERA)


def test_redo_outlasts_the_cameras_entries_and_keeps_their_lay_offs_on_their_melds():
    log = after(seen(""), seen("East meld 5H 6H 7H  discard 2C", 1), Undone())
    log = log.then(seen("South meld 9S 9D 9C  discard 4D \n North lay-off 9H on 0  discard 5D", 1))
    melds = log.then(Redone()).match.hand.deal.melds
    assert [(meld.owner, len(meld.cards)) for meld in melds] == [(1, 3), (2, 4)]


def test_redo_does_not_repeat_a_turn_that_the_camera_has_entered_again():
    log = after(seen(""), seen("East meld 5H 6H 7H  discard 2C", 1), Undone())
    log = log.then(seen("East meld 5H 6H 7H  discard ? \n South discard 4D", 1)).then(Redone())
    assert [str(entry.event.discard) for entry in log.match.hand.entries[1:]] == ["2C", "4D"]


def test_the_final_match_is_that_of_the_whole_fold_whatever_was_undone():
    for seed in range(150):
        dice, changes = random.Random(seed), [Began(new_match())]
        log = folded(changes)
        for _ in range(40):
            keep, by = dice.randint(0, len(log.match.hand.entries)), dice.choice([*Author, Author.CAMERA])
            entries = tuple(Entry(Resync(dice.randrange(3)), by) for _ in range(dice.randrange(3)))
            doubts, dealer = dice.choice([None, (), ("a doubt",)]), dice.choice([None, None, 0, 1])
            amended = Amended(keep, entries, (), by, doubts, dealer=dealer)
            change = dice.choice([*[amended] * 6, Undone(), Undone(), Redone(), Redone(), Banked(Result())])
            with suppress(Refusal):
                log = log.then(change)
                changes.append(change)
                assert final_match(changes) == log.match, seed
