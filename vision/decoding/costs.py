"""What each way of explaining an act costs, in nats: about minus the log of how often it happens."""

WRONG_SIDE = 3.2
"""An arm seems to come from the wrong seat about one time in twenty-five."""

PASSED_ACROSS = 2.0
"""The same for a card laid on the table, since lay-offs are handed to whoever sits nearer."""

SIDE_DEGREES = 17.0
"""The spread of one player's arms around their seat."""

NEW_SEAT, SEAT_OUT_OF_ORDER = 0.4, 1.5
WRONG_SEATS = 5.0
"""Everything learned about the seats is to be thrown away."""

IDLE_REACH = 1.8
"""A reach to the stock or the pile that is no part of play: pointing, tidying, drawing early."""

UNSEEN_DRAW = 1.2
LATE_DRAW = 2.0
"""A player lays cards first and draws afterwards."""

DRAW_SECONDS = 2.2
"""Drawing a card and then laying one takes at least this long."""

HASTY_TURN, HASTY_SECONDS = 2.5, 0.8
"""Nobody draws and discards in less time than this."""

HIDDEN_DISCARD, MISSED_DISCARD = 1.5, 4.5
"""A discard that was never seen: when the player was seen to reach for the pile, and when not."""

STOCK_AFTER_HIDDEN = 2.0
"""If the next player drew from the stock, an unseen discard should have stayed in view."""

MISSED_TURN, OUT_OF_TURN, WRONG_STARTER = 6.0, 8.3, 4.5
TAKEN_BACK, TAKEN_BACK_UNSEEN, PUT_BACK = 2.7, 4.5, 1.2
AFTERTHOUGHT_SECONDS = 5.0
"""A discard is taken back, or followed by a forgotten lay-off, within this time."""

LATE_CARD, VERY_LATE_CARD, HIDDEN_CARD = 2.0, 5.5, 0.8
"""A card that belongs to a turn that is over: laid just after it, long after, or hidden since."""

PHANTOM, WEAK_PHANTOM = 7.5, 2.0
"""A card on the pile that never was: read plainly, or only by a corner."""

OFF_THE_PILE = 3.5
"""A discard lies beside the place where the pile was."""

NUDGED = 1.5
"""A buried card comes into view in another place than where it was covered."""

UNSEEN_TAKE, TAKE_FOR_STOCK, IMPOSSIBLE = 0.4, 2.2, 7.0
"""A discard turns up in someone's hand: after an unseen draw, after what looked like a draw from the
stock, or although it was seen to stay on the pile or to go to someone else."""

MISREAD, NAME_CLASH = 6.0, 5.0
"""A card is plainly read as another, and a card is laid with the name of one that stayed in the pile."""

PLAY_WHILE_GATHERING = 2.0
"""What looks like a draw or a new discard, while the cards of a finished hand are being gathered."""

EARLY_RESHUFFLE, UNSEEN_RESHUFFLE, EARLY_GATHERING = 6.0, 4.5, 2.5

EMPTY_STOCK = 3.0
"""A draw from a stock that has run out, by the tally."""

FOUL, STRAY = 5.0, 3.0
"""A broken rule, and a card left lying that joins nothing."""

VANISHED_MELD, WITHDRAWN_LAY_OFF = 4.0, 3.0
"""Cards that have just been laid and are gone: a meld that still stands, and a lay-off taken back."""

PART_HIDDEN = 4.0
"""Two cards of a meld whose third is under glare, a hand or another card."""

BESIDE, APART = 1.0, 2.4
"""Cards of one meld that only touch, or do not even touch."""

SPLIT = 0.8
"""Cards that overlap as a meld's do, yet belong to different melds."""

MISCOUNT, MISCOUNT_A_CARD = 5.5, 1.5
"""A player goes out, or does not, against the tally of cards that they hold."""

SHOWN_ON_MELD = 2.5
"""A loser's card lies by itself on a meld that it fits."""

TOSSED_ON_PILE, PLAY_AFTER_OUT, SURPLUS_CARD, FULL_COUNT = 3.0, 1.0, 2.0, -2.0
SWEPT_UNFINISHED = 16.0
OVERRULED = 30.0
"""An explanation that the players' answer contradicts."""

CLEAR_LEAD, CLOSE_CALL = 3.0, 1.5
"""A score is sure only if every story with another score costs the first more. Within the second,
it is worth asking."""

STRAINED_ENDING = 6.5
"""If the last turn and the count cost this much, the true story may not be among those tried."""

BEAM_NATS, BEAM_STORIES, BEAM_STORIES_A_TALLY = 11.0, 20, 2
"""Few stories may share a tally of cards held and a turn, so that rivals live until the table tells."""

DOUBTFUL_NAME = 4.0
"""A counted card is asked about if a name of another value is within this of the best."""

BENT_NAME = 2.5
"""A meld that is legal only by a name this much less likely is asked about."""
