from dataclasses import replace

import numpy as np

from tests.vision.scripted import reading
from vision.table.spots import Spot


def test_a_spot_learns_its_far_index_but_not_a_neighbours_that_was_read_in_a_blur():
    card = replace(reading("9S", (0, 0), 0.3), indices=np.array([(-25.0, -35.0)]))
    spot = Spot(card, 0, card_id=0)
    spot.take(replace(card, indices=np.array([(-7.0, -35.0), (-25.0, -35.0), (25.0, 35.0)])))
    assert spot.indices == [[-25, -35], [25, 35]]
