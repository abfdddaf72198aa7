"""The thresholds for turning observations into events. Distances are millimetres on the table."""

from vision.perception.plane import CARD_MM

CARD_WIDTH_MM = CARD_MM[0]

SAME_PLACE_MM = 6.0
"""An index this near its last place has not moved. Neighbours in a tight fan are farther apart."""

SAME_INK_MM = 2.2
"""A card thrown on another never lands this exactly, so a new name here is a misreading."""

LEAST_CONFIDENCE = 0.3
"""Weaker readings neither start a track nor keep one in view."""

LEAST_REAL = 0.7
"""A track must be this likely to be a card before it is acted on."""

LISTED_SECONDS = 0.3
"""A card is listed in an observation about this long after it has come to rest."""

SETTLE_SECONDS = 0.35
"""A card that has been listed for this long is no flicker."""

AT_ONCE_SECONDS = 1.0
"""Cards that come within this time of each other came together."""

GLIMPSE_SECONDS = 2.5
"""What shows for less time than this, and then no more, may never have been played."""

NAMESAKE_SECONDS = 0.4
"""Two cards in view under one name for this long are two cards, and one of them is misread."""

GONE_SECONDS = 1.5
"""A card is gone once its place has been in clear view this long without it."""

BUMP_SECONDS = 6.0
"""A card that turns up elsewhere after longer than this has been dealt again: the camera has not moved."""

SLIDE_SECONDS = 6.0
"""A card that is pushed to another place is out of sight for less time than this."""

PUSHED_MM = 50.0
"""Tidying a meld moves its cards less far than this."""

BLIND_SECONDS = 10.0
"""An arm that reaches across the cards hides them for less time than this."""

OUTAGE_SECONDS = 2.0
"""A longer gap between two observations can hide a whole move."""

COMEBACK_SECONDS = 8.0
"""After an outage, the cards that lie on the table have all been listed within this time."""

REVISE_SECONDS = 12.0
"""For this long after a card is laid, any new evidence about it is weighed."""

GUESS_NATS = 4.5
"""Names less likely than the best by more than this are not considered. It is below the cost of a
foul, so that a plain reading is never bent into a legal one."""

SECOND_GUESS_NATS = 2.5
"""A second guess within this of the first explains a clash of names, and no other is sought."""

PILE_MM = 50.0
"""A card with its centre this near the pile's is on the pile. A meld that touches it is farther."""

NEAR_PILE_MM = 150.0
"""A discard that misses the pile, or a pile that is pushed aside, stays this near to it or the stock."""

PILE_INDEX_MM = 80.0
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

ON_STOCK_MM, STOCK_MM = 43.0, 210.0
"""The stock lies between these distances from the upcard."""

UPCARD_SECONDS, LONE_UPCARD_SECONDS, HEAP_SECONDS = 0.6, 2.5, 6.0
"""How long a card must lie to start a hand: beside a stock, with no stock in sight, or on a heap."""

DEALING_SECONDS = 7.0
"""For this long before the upcard is turned, the dealer does most of the moving."""

CUT_SECONDS = 1.5
"""Two lone cards that lie this long are a cut for dealer."""

GRIP_MM, TOUCH_MM = 15.0, 70.0
"""Fingertips stop short of a card's centre by the first. Within the second they may have laid or taken
it: a card is often held by its edge, and raised fingers seem farther from the camera than they are."""

TRAVEL_MM, DRIFT_SECONDS = 80.0, 1.5
"""A hand that goes less far than this in about this time is resting or fidgeting."""

TURN_BACK_MM = 45.0
"""A hand that has come this far back has finished a reach. Fingertips jitter by a third of it."""

DWELL_MM, DWELL_SECONDS = 30.0, 0.6
"""So has a hand that stays this near one place for this long."""

HOMEWARD_DEGREES = 50.0
"""A hand that moves within this angle of its own arm is going back to its seat."""

LOST_SECONDS, FOUND_AGAIN_SECONDS, HAND_MM_A_SECOND = 0.35, 1.2, 900.0
"""A hand unseen for the first has stopped where it was. Until the second, a hand with a new number
may be the same one, if it could have got there at this speed."""

SEATS_MM = 550.0
"""People's shoulders are about this far from the pile."""

SAME_ARM_DEGREES = 24.0
HISTORY_SECONDS = 20.0
"""How far back the tracker looks for when a card may have been laid under an arm."""

FIRM_OVERLAP = 0.3
"""Neighbours in a row, fan or column share this much of a card. Melds that only touch share less."""

LAIN_SECONDS = 1.5
"""A foul or a question names only cards that have plainly lain for this long."""

DOUBTFUL_LAIN_SECONDS = 3.0
"""The same for a card whose name is in doubt. It may be the corner of a known card, half under a finger."""

FOUL_SECONDS = 2.5
"""A meld laid card by card may be illegal on the way, but not for this long."""

SLIP_SECONDS = 3.0
"""Within this time of a discard, the arm has left all of the turn's melds, or has gone on to the stock."""

ASK_AFTER_SECONDS = 7.0
"""Most doubts about a turn are settled by the next one, which takes about this long."""

HASTY_SECONDS = 0.8
"""Nobody draws and discards in less time than this."""

AFTERTHOUGHT_SECONDS = 5.0
"""A discard is taken back, or followed by a forgotten lay-off, within this time."""

TURN_SECONDS = 5.5
"""A turn takes about this long."""
