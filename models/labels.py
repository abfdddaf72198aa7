"""The classes that the nets tell apart, in the order of their outputs."""

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = ("C", "D", "H", "S")

OTHER_LETTERS = ("B", "D", "E", "R", "V", "Kn")
"""Letters on the courts and aces of other countries. Which rank one stands for depends on the deck."""

GLYPHS = RANKS + OTHER_LETTERS

CARD_NAMES = tuple(rank + suit for rank in RANKS for suit in SUITS)
"""The order of every vector over the 52 cards."""

SURFACES = ("face", "back", "arm")
"""The channels of the finder's coarse map of what lies where."""

GRID_COLUMNS, GRID_ROWS = 4, 5
"""The outliner says which points of this grid on a card are in view."""
