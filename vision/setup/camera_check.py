"""Judging from the observations of live play whether this table could be scored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import sqrt
from statistics import fmean, median

import cv2
import numpy as np

from models.arrays import Picture
from models.cards.reading import LIKELY, CardReading, ReadingDoubt
from vision.observation import Observation
from vision.perception.plane import CARD_MM
from vision.perception.resting import carried_card
from vision.setup import findings, light
from vision.setup.coverage import is_cut, share_out_of_frame, shows_enough_table
from vision.setup.findings import Finding
from vision.setup.piles import Piles, piles_in
from vision.setup.seats import Seat, Seating, even_seatings, seats_in_play, seats_of_cards
from vision.setup.steadiness import moves_too_much
from vision.tracking.table.sides import bearing

_SETTLE_SECONDS = 3.5
"""A card can take three seconds to plainly lie, so a shorter watch may have missed it."""

_LEAST_CARD_PIXELS = 85
"""On a card this tall, a standard index is about 16 pixels. docs/guide/camera.md has the measured limits."""

_AMPLE_CARD_PIXELS = 120
"""On a card this tall it is about 22. Between the two sizes, the cards are judged by how well they read."""

_SHARE_SURE_IF_READ_WELL = 0.8
"""Small cards and dim light are forgiven while this share of the cards is sure."""

_STRAY_UNSURE_CARDS = 2
"""This many say nothing about the view: a finger may clip an index, and a joker may be taken for a card."""

_STEEPEST_DEGREES = 55
"""Reading fails from about five degrees more."""

_MOST_BLUR_CARD_HEIGHTS = 0.0115
"""Reading fails at about twice this blur."""

_MOST_OUT_OF_FRAME = 0.3
"""With more of a seat's room for melds out of the picture, a meld there would lose its indices."""

_MOST_HIDDEN = 0.6
"""A player's own resting hand hides less of their room for melds than this."""

_LEAST_CONFIDENCE = 0.4
"""A less confident reading has too doubtful an outline to measure by."""

_SIDES = ("top", "top right", "right", "bottom right", "bottom", "bottom left", "left", "top left")


@dataclass(frozen=True, eq=False)
class CameraCheck:
    findings: tuple[Finding, ...]
    seen: Observation
    """The last observation, blocked where most of the recent ones were."""
    seats: tuple[Seat, ...]
    blur_card_heights: float | None = None
    """None with no card to measure it on."""

    @property
    def faults(self) -> frozenset[Finding]:
        """With none, the camera is well placed."""
        return frozenset(finding for finding in self.findings if not finding.harmless)


def settled(recent: Sequence[Observation]) -> bool:
    """Whether these observations span long enough to be judged."""
    return bool(recent) and recent[-1].seconds - recent[0].seconds >= _SETTLE_SECONDS


def check_camera(recent: Sequence[Observation], picture: Picture, seating: Seating) -> CameraCheck:
    """Judge a view that has a few cards lying face up in it.

    `picture` is the frame of the last observation. It only explains why cards read badly, and is never read.
    """
    recent = [each for each in recent if each.size == recent[-1].size]
    seen = replace(recent[-1], blocked=np.mean([each.blocked for each in recent], axis=0) > 0.5)
    if moves_too_much(recent):
        return CameraCheck((findings.UNSTEADY,), seen, ())
    found = [] if settled(recent) else [findings.TOO_SOON]
    piles, seats = piles_in(recent), []
    grey, cards = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), _in_frame(seen, seen.cards)
    blur = light.blur_card_heights(grey, cards) if cards else None
    found += _about_the_picture(seen, piles, grey, blur)
    if fmean(each.held > 0 for each in recent) > 0.5:
        found.append(findings.SEES_A_HAND)
    if seen.cards:  # until a card lies, the plane is a guess
        seats = (
            seats_of_cards(piles, seen.plane, seating.players)
            if seating.card_at_each
            else seats_in_play(recent, piles.middle, seating)
        )
        found += _about_the_room(seen, piles, seats, seating.players)
    if seating.card_at_each and len(seats) < seating.players:
        found.append(findings.seats_missing(len(seats), seating.players))
    return CameraCheck(tuple(dict.fromkeys(found)), seen, tuple(seats), blur)


def _about_the_picture(seen: Observation, piles: Piles, grey: Picture, blur: float | None) -> list[Finding]:
    cards = _in_frame(seen, seen.cards)
    sure, unsure = _sure_and_unsure(piles)
    read_well = sure >= _SHARE_SURE_IF_READ_WELL * (sure + unsure)
    found = list(_about_the_light(seen, grey, cards, read_well))
    if not cards:
        return found or [findings.NONE_LYING if seen.sightings and not seen.lying else findings.NO_CARDS]
    if _card_pixels(cards) < (_LEAST_CARD_PIXELS if read_well else _AMPLE_CARD_PIXELS):
        found.append(findings.TOO_FAR)
    if blur and blur > _MOST_BLUR_CARD_HEIGHTS:
        found.append(findings.OUT_OF_FOCUS)
    if round(seen.plane.tilt_degrees) > _STEEPEST_DEGREES:
        found.append(findings.TOO_STEEP)
    if not found and (not sure or unsure > max(sure, _STRAY_UNSURE_CARDS)):
        found.append(findings.UNSURE)
    return found


def _about_the_light(
    seen: Observation, grey: Picture, cards: Sequence[CardReading], read_well: bool
) -> Iterator[Finding]:
    area, least_paper = light.playing_area(seen.plane), light.DARKEST_PAPER if read_well else light.DIM_PAPER
    if light.is_dark(grey, cards, least_paper):
        yield findings.TOO_DARK
    elif cards and light.is_partly_dark(grey, cards, least_paper, area):
        yield findings.PARTLY_DARK
    elif light.is_dark(grey, cards, light.DIM_PAPER):
        yield findings.DIM
    if light.has_glare(grey, _in_frame(seen, [each.reading for each in seen.sightings]), area):
        yield findings.GLARE


def _in_frame(seen: Observation, cards: Sequence[CardReading]) -> list[CardReading]:
    """Those of these cards that can be measured, where the frame itself shows them."""
    measurable = [card for card in cards if card.confidence > _LEAST_CONFIDENCE]
    return measurable if seen.to_frame is None else [carried_card(card, seen.to_frame) for card in measurable]


def _sure_and_unsure(piles: Piles) -> tuple[int, int]:
    """The discards count once, since most are buried. A letter's meaning is no fault of the view."""

    def is_read(card: CardReading) -> bool:
        return card.sure or card.doubt is ReadingDoubt.LETTER

    read = [is_read(card) for pile in piles.others for card in pile.cards if card.confidence > LIKELY]
    if piles.discards:
        read.append(any(map(is_read, piles.discards.cards)))
    return read.count(True), read.count(False)


def _card_pixels(cards: Sequence[CardReading]) -> float:
    """A card's height, by its area, since a slanting view squeezes it one way only."""
    return sqrt(median(card.area for card in cards) * CARD_MM[1] / CARD_MM[0])


def _about_the_room(
    seen: Observation, piles: Piles, seats: Sequence[Seat], players: int
) -> Iterator[Finding]:
    def is_in_frame(seat: Seat) -> bool:
        return share_out_of_frame(seen, seat.spots) <= _MOST_OUT_OF_FRAME

    if not shows_enough_table(seen, players):
        yield findings.too_close(players)
        return
    in_play = [pile for pile in (piles.discards, *piles.others) if pile and pile.has_a_sure_card]
    if any(is_cut(seen, card) for pile in in_play for card in pile.cards):
        yield findings.CUT_BY_EDGE
    for seat in seats:
        degrees = bearing((seen.size[0] / 2, seen.size[1] / 2), seat.spots.mean(0).tolist())
        side = _SIDES[round(degrees / 45) % 8]
        if not is_in_frame(seat):
            yield findings.out_of_frame(side)
        elif seen.blocked_share(seat.spots) > _MOST_HIDDEN:
            yield findings.hidden(side)
    if len(seats) < players and all(map(is_in_frame, seats)):
        seatings = even_seatings(piles.middle, seen.plane, players)
        if not any(all(map(is_in_frame, seating)) for seating in seatings):
            yield findings.OFF_CENTRE
