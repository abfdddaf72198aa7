from dataclasses import replace

import numpy as np

from tests.vision.scripted import CLEAR, PLANE, SIZE, plainly_lying, reading
from vision.observation import Observation
from vision.tracking.table.card_tracks import CardTrack, CardTracks
from vision.tracking.table.view import Projector


def test_a_track_learns_its_far_index_but_not_a_neighbours_that_was_read_in_a_blur():
    card = replace(reading("9S", (0, 0), 0.3), indices=np.array([(-25.0, -35.0)]))
    track = CardTrack(card, 0, card_id=0)
    track.take(replace(card, indices=np.array([(-7.0, -35.0), (-25.0, -35.0), (25.0, 35.0)])))
    assert track.indices == [[-25, -35], [25, 35]]


def test_a_doubtful_card_is_not_taken_for_another_that_has_gone_from_its_place():
    projector, tracks = Projector(), CardTracks()
    shown = [reading("9S", (400, 400), 0.3)] * 30 + [None] * 20 + [reading("4H/4D", (403, 400), 0.3)]
    for number, card in enumerate(shown):
        seen = projector.view(
            Observation(number / 10, SIZE, plainly_lying([card] if card else []), (), (), CLEAR, PLANE)
        )
        tracks.update(seen)
        tracks.check_missing(seen)
    assert [str(track.card) for track in tracks.visible] == ["4H"]
