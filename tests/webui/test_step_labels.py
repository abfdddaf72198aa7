"""Undo and Redo say what they take back and put back."""

import pytest

from tests.scorekeeper.game_records import events
from tests.webui.evening import Screen

PLAY = "East meld 8S 9S 10S  discard AH \n South stands  meld QS KS AS  discard 4D \n North discard 6D"
OUT = [("go_out", {"winner": 0})]
COUNTED = [*OUT, ("add_cards", {"cards": ["KD", "2H"]})]
TWO = {"place": 1, "card": "2H"}
TURN = {"type": "turn", "seat": 0, "drew": "stock", "discard": "6D"}


@pytest.mark.parametrize(
    ("label", "taps"),
    [
        ("the deal, East's turn, South's turn and North's turn", []),
        ("7D for 6D", [("change_card", {"seen": "6D", "really": "7D", "position": 3})]),
        ("9H for 9S", [("change_card", {"seen": "9S", "really": "9H", "position": 1})]),
        ("the removal of 6D", [("change_card", {"seen": "6D", "really": None, "position": 3})]),
        ("letting the foul stand", [("answer", {"question": "foul:2:AS QS KS", "choice": "stand"})]),
        ("the answer to the question", [("answer", {"question": "who:6D:9", "choice": "1"})]),
        (
            "the edit of North's turn",
            [("rewrite", {"position": 3, "was": TURN, "event": TURN | {"drew": "unseen"}})],
        ),
        ("the removal of North's turn", [("rewrite", {"position": 3, "was": TURN, "event": None})]),
        ("the turn passing to South", [("enter", {"event": {"type": "resync", "turn": 2}})]),
        ("North going out", OUT),
        ("East going out", [*OUT, ("go_out", {"winner": 1})]),
        ("the double", [*OUT, ("go_out", {"winner": 0, "rummy": True})]),
        ("KD 2H in the count", COUNTED),
        ("3H for 2H", [*COUNTED, ("name_card", {"shown": TWO, "really": "3H"})]),
        ("giving 2H to South", [*COUNTED, ("give_cards", {"shown": [TWO], "seat": 2})]),
        ("the clearing of the count", [*COUNTED, ("clear_count", {})]),
        ("K Q in the count", [*OUT, ("type_in", {"seat": 1, "text": "k q"})]),
        ("East's 25", [*OUT, ("key_in", {"seat": 1, "points": 25})]),
        ("12 points to North", [*COUNTED, ("bank", {})]),
    ],
)
def test_undo_and_redo_name_the_step(room, vision_parts, label, taps):
    host = Screen(room)
    host.start(("North", "East", "South"))
    host.post("camera/choose", source="0")
    vision_parts.see(room, events(PLAY))
    for kind, fields in taps:
        host.act(kind, **fields)
    assert host.page["undo"] == label
    assert host.act("undone")["page"]["redo"] == label
    assert host.act("redone")["page"]["undo"] == label
