"""The thresholds for turning observations into acts. Distances are in card widths."""

SAME_PLACE_WIDTHS = 0.1
"""An index this near its last place has not moved. Neighbours in a tight fan are farther apart."""

SAME_INK_WIDTHS = 0.035
"""A card thrown on another never lands this exactly, so a new name here is a misreading."""

LEAST_CONFIDENCE = 0.3
"""Weaker readings neither start a spot nor keep one in view."""

LEAST_REAL = 0.7
"""A spot must be this likely to be a card before it is acted on."""

SETTLE_SECONDS = 0.35
"""A card that has lain still this long is on the table, and not in a hand."""

HELD_SETTLE_SECONDS = 2.5
"""The same for a card that may be held: cut by the frame's edge, too large to be on the table, or
in someone's fingers."""

HELD_EDGE_WIDTHS = 2.0
"""Players hold their cards no farther into the picture than this."""

HELD_SIZE_RATIO = 1.22
ODD_SIZE_RATIO = 1.6
"""Perspective within 35 degrees of overhead changes a card's size by less than this."""

NAMESAKE_SECONDS = 0.4
"""Two cards in view under one name for this long are two cards, and one of them is misread."""

GONE_SECONDS = 1.5
"""A card is gone once its place has been in clear view this long without it."""

SLIDE_SECONDS = 6.0
"""A card that is pushed to another place is out of sight for less time than this."""

REVISE_SECONDS = 12.0
"""For this long after a card is laid, any new evidence about it is weighed."""

GUESS_NATS = 4.5
"""Names less likely than the best by more than this are not considered. It is below the cost of a
foul, so that a plain reading is never bent into a legal one."""

PILE_WIDTHS = 0.8
"""A card with its centre this near the pile's is on the pile. A meld that touches it is farther."""

NEAR_PILE_WIDTHS = 2.4
"""A discard that misses the pile, or a pile that is pushed aside, stays this near to it or the stock."""

PILE_INDEX_WIDTHS = 1.3
"""The index of a buried card sticks out no farther than this from the pile's centre."""

ON_TOP_EXPOSED = 0.72
"""A card that shows this much of itself is the top of its heap."""

UNCOVERED_SECONDS = 0.25
"""A buried card must lie uncovered this long to be the top again."""

HIDDEN_SECONDS = 1.0
"""Making a discard or taking one hides the pile for less time than this."""

EMPTY_SECONDS = 0.35
FACE_DOWN_SECONDS = 0.8
"""A card on its way to the pile shows its back for less time than this."""

STOCK_WIDTHS = 3.4
"""The stock lies within this distance of the upcard."""

UPCARD_SECONDS, LONE_UPCARD_SECONDS, HEAP_SECONDS = 0.6, 2.5, 6.0
"""How long a card must lie to start a hand: beside a stock, with no stock in sight, or on a heap."""

DEALING_SECONDS = 7.0
"""For this long before the upcard is turned, the dealer does most of the moving."""

CUT_SECONDS = 1.5
"""Two lone cards that lie this long are a cut for dealer."""

GRIP_WIDTHS, TOUCH_WIDTHS, REACH_WIDTHS = 0.25, 1.0, 0.8
"""Fingertips stop short of a card's centre by the first. Within the second they may have laid it,
and within the third they have reached for it."""

TURN_BACK_WIDTHS = 0.45
"""An arm that has drawn back this far has finished a reach."""

SAME_ARM_DEGREES = 24.0
HISTORY_SECONDS = 20.0
"""How far back the tracker looks for when a card may have been laid under an arm."""

FIRM_OVERLAP = 0.3
"""Neighbours in a row, fan or column share this much of a card. Melds that only touch share less."""

FOUL_SECONDS = 2.5
"""A meld laid card by card may be illegal on the way, but not for this long."""

ASK_AFTER_SECONDS = 7.0
"""Most doubts about a turn are settled by the next one, which takes about this long."""
