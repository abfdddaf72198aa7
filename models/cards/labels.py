"""The classes that the nets tell apart, in the order of their outputs."""

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
NUMBERS = RANKS[1:10]
SUITS = ("C", "D", "H", "S")

OTHER_LETTERS = ("B", "D", "E", "R", "V", "Kn", "1", "H", "T", "Д")
"""Letters on the courts and aces of other countries. Which rank one stands for depends on the deck.
The Russian jack, king and ace look like B, K and T, and are read as those."""

STRANGE = "?"
"""Any letter that no known alphabet uses."""

JOKER = "JK"
"""Whatever marks a joker's corner."""

GLYPHS = (*RANKS, *OTHER_LETTERS, STRANGE, JOKER)

CARD_NAMES = tuple(rank + suit for rank in RANKS for suit in SUITS)
"""The order of every vector over the 52 cards."""

PRINTS = (*(glyph + suit for glyph in GLYPHS[:-1] for suit in SUITS), JOKER)
"""The order of every vector over what an index may show, before its letter is given a meaning."""

SURFACES = ("face", "back", "arm")
"""The channels of the detector's coarse map of what lies where."""

GRID_COLUMNS, GRID_ROWS = 4, 5
"""The regressor says which points of this grid on a card are in view."""
