"""The words for the tracker's doubts and notices."""

from collections.abc import Iterable

from vision.tracking.doubts import Doubt, Notice, Trouble

_DOUBTS = {
    Doubt.JOINED_LATE: "the camera joined this hand after it had begun",
    Doubt.WAS_AWAY: "cards were played while the camera was not watching",
    Doubt.DEAL_UNSEEN: "the camera did not see the deal, so check who sits where",
    Doubt.OTHER_DEALER: "the upcard was not turned from the dealer's seat, so check who sits where",
    Doubt.WRONG_STARTER: "the hand was not started by the player on the dealer's left",
    Doubt.MOVED_SEATS: "the players seem to have changed seats, so check who sits where",
    Doubt.WRONG_SEAT: "a turn seemed to come from another seat",
    Doubt.MISSED_TURN: "a whole turn went unseen",
    Doubt.MISCOUNTED: "the cards held did not add up, so a card was missed or misdealt",
    Doubt.CROWDED: "too many cards came at once to try every way of melding them",
    Doubt.LOOSE_CARD: "a card was laid that is in no meld",
    Doubt.VANISHED_MELD: "a meld left the table before the hand was over",
    Doubt.ODD_ENDING: "the last turn was hard to follow, so check who went out",
    Doubt.OTHER_SCORE: "the turns can also be read in a way that gives another score",
    Doubt.PERHAPS_PLAYED: "a counted card lies on the discards or in a meld, and may have been played",
    Doubt.DOUBTFUL_CARD: "a counted card is hard to read",
    Doubt.PERHAPS_MISREAD: "a counted card may have been misread",
    Doubt.SEATS_UNSEEN: "the camera missed the first turns, so check who sits where",
    Doubt.PERHAPS_RUMMY: "the camera saw the winner lay nothing before the last turn, so check the double",
    Doubt.ODD_COUNT: "the cards counted are not as many as the losers should hold",
    Doubt.CARDS_LEFT_OUT: "cards lie on the table that are not in the count",
    Doubt.DOUBTFUL_OWNER: "the camera could not tell whose some of the counted cards are",
    Doubt.DOUBTFUL_UPCARD: "the upcard is hard to read, and the hand depends on it",
    Doubt.PERHAPS_SWAPPED: "a lay-off may have been a swap for a wild card, so check the count and double",
}

_TROUBLES = {
    Trouble.OTHER_DEAL: "This hand's cards are not on the table. Bank or redeal it, and the camera goes on.",
    Trouble.LOST_THREAD: "The camera has lost the thread and is catching up. Check whose turn it is.",
    Trouble.LOOSE_CARDS: (
        "Some cards on the table are in no meld{where}. "
        "If a meld is partly hidden or out of view, spread it where the camera sees it."
    ),
    Trouble.HIDDEN_TABLE: "Something hides the cards{where}. The camera cannot see what is played there.",
    Trouble.CARDS_HELD_UP: "Some cards that are held up cannot be read. Lay them flat on the table, face up.",
    Trouble.CAMERA_MOVES: "The camera moves too much to follow the table. Stand it on something firm.",
    Trouble.CARDS_UNSEEN: (
        "Some cards have not been seen. Look for a meld or a loser's cards{where}, "
        "hidden or out of view, and spread them where the camera sees them."
    ),
}

_SIDES = "top", "top right", "right", "bottom right", "bottom", "bottom left", "left", "top left"


def doubt_words(doubts: Iterable[Doubt]) -> tuple[str, ...]:
    return tuple(_DOUBTS[doubt] for doubt in dict.fromkeys(doubts))


def notice_words(notice: Notice) -> str:
    where = ""
    if notice.degrees is not None:
        where = f" towards the {_SIDES[round(notice.degrees / 45) % 8]} of the picture"
    return _TROUBLES[notice.trouble].format(where=where)
