"""What each way of explaining an event costs, in nats: about minus the log of how often it happens.

There are four prices, since finer ones decode no more hands. A name that one module uses stands in that
module, and those that several use stand here.
"""

COMMON = 1.0
"""It happens about one time in three."""

UNCOMMON = 3.0
"""About one time in twenty."""

RARE = 5.0
"""About one time in 150."""

NEARLY_IMPOSSIBLE = 7.0
"""About one time in a thousand."""

OVERRULED = 30.0
"""The rules or the players' word forbid it. It is finite, so that some hypothesis is always left."""

CLEAR_LEAD = UNCOMMON
"""A score is sure only if every hypothesis with another score costs this much more."""

CLOSE_CALL = CLEAR_LEAD / 2
"""A rival within this is worth asking about."""

WRONG_SIDE = UNCOMMON
"""The arm that draws or discards seems to come from another seat."""

PASSED_ACROSS = UNCOMMON
"""The same for a card laid on the table, since lay-offs are handed to whoever sits nearer."""

IDLE_REACH = COMMON
"""A reach to the stock or the pile is no part of play: it points, tidies or draws early."""

UNSEEN_DRAW = COMMON
"""A turn's draw was not seen."""

HIDDEN_DISCARD = COMMON
"""A discard was not seen, but the pile was reached for or hidden."""

MISSED_DISCARD = UNCOMMON
"""A discard was not seen, and nothing came near the pile."""

MISSED_TURN = RARE
"""Nothing was seen of a whole turn."""

LATE_CARD = UNCOMMON
"""A card is laid just after its turn's discard."""

MISCOUNT = RARE
"""A player goes out, or does not, against the tally of cards held."""

MISCOUNT_A_CARD = COMMON
"""This is added for each card by which the tally is out."""

HASTY_TURN = UNCOMMON
"""A turn is quicker than hands can move."""

PHANTOM = NEARLY_IMPOSSIBLE
"""A card that is plainly read is no card."""

WEAK_PHANTOM = UNCOMMON
"""A card of which only a corner is read is no card."""

IMPOSSIBLE = NEARLY_IMPOSSIBLE
"""A discard turns up where the pile's history does not allow it."""

FOUL = RARE
"""A rule is broken. This is above any second guess at a name, so that a doubtful card is read the legal
way and a plain one never is."""

STRAY = UNCOMMON
"""A card is left lying that joins nothing."""

SHOWN_ON_MELD = UNCOMMON
"""A loser's card lies by itself on a meld that it fits."""

SURPLUS_CARD = UNCOMMON
"""The losers show a card more, or fewer, than they should hold."""

FULL_COUNT = -COMMON
"""The losers have shown just as many cards as they should hold, which speaks for the hypothesis."""
