"""What the camera check can say. Each finding tells the players what to do."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    code: str
    text: str
    harmless: bool = False
    """Nothing has to be moved for it."""


MIRRORED = Finding("mirrored", "The picture is mirrored. rummycam turns it back.", harmless=True)
SEES_A_HAND = Finding(
    "held",
    "The camera can see into someone's hand. You can play on: cards that it takes to be held are hidden.",
    harmless=True,
)
DIM = Finding("dim", "The light is dim. The cards can be read, but more light would be safer.", harmless=True)
TOO_SOON = Finding(
    "too_soon", "The camera has sent too few pictures to judge. Wait a moment and check again."
)
UNSTEADY = Finding("unsteady", "The camera moves too much. Stand it on something firm.")
TOO_DARK = Finding("dark", "Too dark. Put on more light.")
PARTLY_DARK = Finding("partly_dark", "Part of the table is too dark. Light it evenly.")
GLARE = Finding("glare", "Glare is washing out part of the table. Move the lamp to one side.")
TOO_FAR = Finding("far", "Too far. Move the camera closer, so that the cards look larger.")
TOO_STEEP = Finding("steep", "Too steep. Put the camera higher, looking more straight down.")
OUT_OF_FOCUS = Finding("focus", "Out of focus. Focus the camera on the table, or wipe its lens.")
UNSURE = Finding(
    "unsure", "Many of the cards are hard to read. Move the camera closer, add light, or teach it this deck."
)
NO_CARDS = Finding(
    "no_cards",
    "No card can be read. Lay a few face up; if some are there, move the camera closer or focus it.",
)
NONE_LYING = Finding(
    "none_lying",
    "No card is seen lying on the table. Lay a few flat; if some are there, put the camera higher.",
)
CUT_BY_EDGE = Finding(
    "cut", "A card is cut by the edge of the picture. Raise the camera, or move the card in."
)
OFF_CENTRE = Finding(
    "off_centre",
    "The stock is too near the edge of the picture to leave room for every player's melds. "
    "Raise the camera, or point it at the stock.",
)


def too_close(players: int) -> Finding:
    text = f"Too little of the table is in view for the piles and {players} players' melds. Raise the camera."
    return Finding("close", text)


def out_of_frame(side: str) -> Finding:
    text = f"The room for melds at the {side} runs out of the picture. Raise the camera, or turn it that way."
    return Finding("out_of_frame", text)


def hidden(side: str) -> Finding:
    text = f"The room for melds at the {side} is hidden. Keep it clear, or put the camera higher."
    return Finding("hidden", text)


def seats_missing(found: int, players: int) -> Finding:
    advice = "Put one face up where each player will lay melds, and move the camera until it sees them all."
    return Finding("seats", f"Cards are in view at {found} of {players} seats. {advice}")
