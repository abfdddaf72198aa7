"""Prices."""

# Counted

WRONG_SIDE = 3.27
"""The arm that discards seems to come from another seat."""

PASSED_ACROSS = 3.64
"""The same for a card laid on the table, since lay-offs are handed to whoever sits nearer."""

IDLE_REACH = 1.98
"""A reach to the stock or the pile that is no part of play: pointing, tidying, drawing early."""

UNSEEN_DRAW = 2.18

HIDDEN_DISCARD, MISSED_DISCARD = 0.59, 2.78
"""A discard that was never seen: when the pile was reached for or hidden, and when not."""

STOCK_AFTER_HIDDEN = 0
"""The next player leaves an unseen discard lying, and draws from the stock."""

MISSED_TURN = 4.62
OUT_OF_TURN = 6.74
WRONG_STARTER = 3.8

TAKEN_BACK, PUT_BACK = 3.54, 2.14
"""A player takes back their own discard, and puts back the one that they picked up."""

THROWN_BACK = 3.54
"""The foul of discarding the card that was just taken. It bends no name, so it need not cost a `FOUL`."""

LATE_CARD = 2.85
"""A card is laid just after its turn's discard."""

OFF_THE_PILE = 5.85
"""A discard lies beside the place where the pile was."""

NUDGED = 2.21
"""A buried card comes into view in another place than where it was covered."""

UNSEEN_TAKE, TAKE_FOR_STOCK = 1.64, 7.14
"""A discard was taken though the pile was not seen to change: in an unseen draw, and in what looked like a
draw from the stock."""

MISREAD = 5.44
"""A card is plainly read as another for as long as it lies there."""

MISCOUNT = 4.38
"""A player lays a card that is never seen, so they go out, or do not, against the tally of cards held."""

# Judged

SIDE_DEGREES = 17.0
"""The spread of one player's arms around their seat."""

NEW_SEAT, SEAT_OUT_OF_ORDER = 0.4, 1.5
WRONG_SEATS = 5.0
"""Everything learned about the seats is to be thrown away."""

LATE_DRAW = 2.0
"""A player lays cards first and draws afterwards."""

DRAW_SECONDS = 2.2
"""Drawing a card and then laying one takes at least this long."""

HASTY_TURN, HASTY_SECONDS = 2.5, 0.8
"""Nobody draws and discards in less time than this."""

TAKEN_BACK_UNSEEN = TAKEN_BACK + 1.8
AFTERTHOUGHT_SECONDS = 5.0
"""A discard is taken back, or followed by a forgotten lay-off, within this time."""

VERY_LATE_CARD, HIDDEN_CARD = LATE_CARD + 3.5, 0.8
"""A card that belongs to a turn that is over: laid long after it, or hidden since."""

PHANTOM, WEAK_PHANTOM = 7.5, 2.0
"""A card that never was: read plainly, or only by a corner."""

FAN, FAN_BY_ARM = 4.0, 7.0
"""A bunch of cards is in someone's hand after all: if no arm was seen to lay it, and if one was."""

IMPOSSIBLE = 7.0
"""A discard turns up in someone's hand, although it was seen to go to someone else."""

NAME_CLASH = MISREAD - 1
"""A card is laid with the name of one that stayed in the pile. Either may be the misread one."""

PLAY_WHILE_GATHERING = 2.0
"""What looks like a draw or a new discard, while the cards of a finished hand are being gathered."""

EARLY_RESHUFFLE, UNSEEN_RESHUFFLE, EARLY_GATHERING = 6.0, 4.5, 2.5

EMPTY_STOCK = 3.0
"""A draw from a stock that has run out, by the tally."""

FOUL, STRAY = 5.0, 3.0
"""A broken rule, and a card left lying that joins nothing. A foul must cost more than any second guess at a
name, so that a doubtful card is read the legal way and a plain one never is."""

VANISHED_MELD, WITHDRAWN_LAY_OFF = 4.0, 3.0
"""Cards that have just been laid and are gone: a meld that still stands, and a lay-off taken back."""

PART_HIDDEN = 4.0
"""Two cards of a meld whose third is under glare, a hand or another card."""

BESIDE, APART = 1.0, 2.4
"""Cards of one meld that only touch, or do not even touch."""

SPLIT = 0.8
"""Cards that overlap as a meld's do, yet belong to different melds."""

MISCOUNT_A_CARD = 1.5
"""On top of `MISCOUNT`, for each card by which the tally is out."""

SHOWN_ON_MELD = 2.5
"""A loser's card lies by itself on a meld that it fits."""

TOSSED_ON_PILE, PLAY_AFTER_OUT, SURPLUS_CARD, FULL_COUNT = 3.0, 1.0, 2.0, -2.0
SWEPT_UNFINISHED = 16.0
OVERRULED = 30.0
"""An explanation that the players' answer contradicts."""

# Several decks, wild cards and Gin

SEEN_AGAIN, TWIN_SEEN_AGAIN = 2.5, 5.0
"""A card with a melded one's name is that card again, and not its twin: beside that meld, and elsewhere."""

TWIN_IN_PLACE = 2.0
"""A discard lands just where its twin lies buried."""

OTHER_NEIGHBOUR = 0.4
"""A lay-off touches a card that its meld lacks. Where melds share names, this tells which one it is on."""

UNSEEN_SWAP, WILD_HIDDEN = 3.0, 3.0
"""A card is swapped for a wild one that was not seen to go, and is laid off as a wild one disappears."""

UPCARD_PASSED = 1.5
"""The first player declines the upcard, and the dealer takes it."""

OPEN_KNOCK, BIG_GIN = 2.5, 2.5
"""A knock with no card seen face down on the pile, and one with no discard at all."""

BROKEN_MELD = 4.0
"""A hand of Gin is laid out with a group of three or more that is neither a meld nor its deadwood."""

ARMLESS_KNOCK = 3.0
"""On top of those, if no arm laid the first card. A fan that was let through must be the cheaper hypothesis."""

SHOWN_DEGREES, SHOWN_AWAY = 40.0, 2.0
"""The spread of laid-out cards round their holder's seat, and the most that lying elsewhere costs."""

ONE_SPREAD = 1.5
"""Laid-out cards overlap, yet are different players'."""

WRONG_NUMBER_SHOWN = 3.0
"""For each card that a seat shows beyond those that it should hold."""

# After an outage

TURN_SECONDS, LAYING_SECONDS = 5.5, 1.0
"""A turn takes about this long, and longer by the second for each card that is laid."""

ODD_TURN_COUNT = 0.6
"""For each turn more or fewer than the time suggests."""

NO_SIGN_OF_TURNS = 3.0
"""Discards were made, though the pile has not been seen to have changed."""

MELD_ELSEWHERE, HOARDED_MELD = 2.5, 1.0
"""A meld lies on another side of the table than its owner, and a loser shows cards that make a meld."""

ADDED_TO_NEW_MELD = 1.2
"""One player laid a meld and another added to it, both unseen."""

MELD_DEGREES = 35.0
"""The spread of a player's melds round their seat."""

SHOWN_ELSEWHERE = 0.4
"""For each card by which those shown before a seat are more or fewer than it should hold."""

RESHUFFLED_UNSEEN = 0.7

OTHER_WINNER = 4.0
"""The turns are right, though the players name another winner: the names were at the wrong seats."""

# What to vouch for, and how wide to search

CLEAR_LEAD, CLOSE_CALL = 3.0, 1.5
"""A score is sure only if every hypothesis with another score costs the first more. Within the second,
it is worth asking."""

STRAINED_ENDING = 6.5
"""If the last turn and the count cost this much, the true hypothesis may not be among those tried."""

BEAM_NATS, BEAM_HYPOTHESES, BEAM_HYPOTHESES_A_TALLY = 11.0, 20, 2
"""Few hypotheses may share a tally of cards held and a turn, so that rivals live until the table tells."""

BEAM_HYPOTHESES_OVER_A_GAP = 4
"""Each can go on in hundreds of ways if cards were laid while the camera was away."""

DOUBTFUL_NAME = 4.0
"""A counted card is asked about if a name of another value is within this of the best."""

BENT_NAME = 2.5
"""A meld that is legal only by a name this much less likely is asked about."""
