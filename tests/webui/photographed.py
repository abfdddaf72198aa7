"""What a stand-in reader sees in a photo, and how a request names a counted card."""

from dataclasses import replace

from models.cards.reading import ReadingDoubt
from tests.webui.stand_ins import reading


def spread(names, scale=2):
    """A fan such as "KS 2D? JK ??": a sure card, a doubtful one, a joker and one that cannot be named."""
    cards = (_seen(name, place) for place, name in enumerate(names.split()))
    return [replace(card, outline=card.outline * scale, indices=card.indices * scale) for card in cards]


def _seen(name, place):
    if name.startswith("JK"):
        return replace(_seen(name.replace("JK", "AS"), place), is_joker=True)
    if name.startswith("V"):
        return replace(reading("J" + name[1], place, 0.5), letter="V", doubt=ReadingDoubt.LETTER)
    if name == "??":
        return reading("AS", place, 0.0)
    return reading(name.rstrip("?"), place, 0.6 if name.endswith("?") else 0.99)


def as_shown(outcome, card, which=-1):
    each = [each for each in outcome["cards"] if each["card"] == card][which]
    return {key: each[key] for key in ("place", "card", "seat")}
