"""Whether a mark that passes for a joker's has a card under it.

The classifier knows a joker by any word or ornament, and tables are full of those. So the regressor must also
be able to say where the card lies, and that card must bear some print and be shaped like its neighbours.
"""

import math
from collections.abc import Sequence

import numpy as np

from models.arrays import area, squeeze
from models.cards.indices import IndexReading
from models.cards.reading import CardReading

_WEIGHTS = np.array([0.67, 0.42, -1.84, -3.37, -0.71])
"""The weight of each measure that `has_a_card_under` lists.

They are a logistic regression on the 570 true and 852 false jokers that were reported without this check,
in rendered scenes with lettering, chips, patterned cloths and backs, and in pictures of other things.
Paper and straight edges round the mark were tried as further measures, and added next to nothing.
"""

_LEAST_SCORE = 8.6
"""One true joker in twenty scored less in that fit. Most of those showed only a sliver."""

_PLAIN_LOGIT = 8.0
"""A mark gains nothing by being more plainly an index than this."""

_USUAL_SQUEEZE = 1.15
"""How much the view is taken to squeeze a card when there is no other to go by."""


def has_a_card_under(mark: IndexReading, neighbours: Sequence[CardReading]) -> bool:
    """Say whether a joker's mark is on a card.

    `neighbours` are the nearest cards that were named, if there are any.
    """
    if mark.on_blank_paper:
        return False
    card_shape = mark.card_shape
    size = max(area(card_shape.corners), 1)
    usual_squeeze = max((squeeze(card.outline)[0] for card in neighbours), default=_USUAL_SQUEEZE)
    measures = (
        min(mark.real_logit, _PLAIN_LOGIT),
        -math.log(1.001 - mark.printed[-1]),
        math.log(card_shape.error_pixels / max(card_shape.height, 1)),
        math.log(max(1, squeeze(card_shape.corners)[0] / max(usual_squeeze, 1))),
        min((abs(math.log(size / max(card.area, 1))) / 2 for card in neighbours), default=0),
    )
    return bool(_WEIGHTS @ measures > _LEAST_SCORE)
