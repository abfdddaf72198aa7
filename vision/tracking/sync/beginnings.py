"""Beginning to follow a hand: at its upcard, or in its middle. And knowing a false start."""

import math
from dataclasses import dataclass, replace

import numpy as np

from scorekeeper.match.hand import Author, Entry, Hand
from scorekeeper.rules.events import Dealt, Turn
from scorekeeper.rules.games import game_of
from vision.perception.plane import Plane
from vision.tracking.doubts import About, Cause, ScoreDoubt, doubt_words
from vision.tracking.sync.followed_hand import FollowedHand
from vision.tracking.sync.memory import Memory
from vision.tracking.sync.progress import Beginning, HandProgress
from vision.tracking.sync.tails import EditableTail
from vision.tracking.table import sides, tuning
from vision.tracking.table.card_tracks import CardTrack, CardTracks
from vision.tracking.table.events import Away
from vision.tracking.table.reaches import Reaches
from vision.tracking.table.recent_views import RecentViews
from vision.tracking.table.upcard import (
    Opening,
    find_opening,
    follows_a_deal,
    lone_cards,
    stock_beside,
    unlikeliness,
    was_hidden,
)
from vision.tracking.table.view import Place, TableView, as_place
from vision.tracking.table.watch import TableWatch
from vision.tracking.turns.seating import Seats

_CLEARLY_NEARER_MM = 18.0
"""A card that lies this much nearer the stock than the first is a likelier upcard."""

_LONGEST_FALSE_START_SECONDS = 30.0
"""What lasted longer and had a meld was a hand, however little of it was followed. It gets its row."""

_JOINED = ScoreDoubt(About.CARDS_MISSING, "the hand had begun", Cause.AWAY)


@dataclass(frozen=True)
class TableNow:
    seen: TableView
    tracks: CardTracks
    reaches: Reaches
    recent: RecentViews


def opened(now: TableNow, hand: Hand, memory: Memory, opening: Opening, back_at: float) -> FollowedHand:
    """Begin a hand at this upcard. The camera last came back into use at `back_at`."""
    seen = now.seen
    upcard = opening.upcard
    table = TableWatch(
        upcard.centre, opening.stock, upcard, seen.seconds, now.reaches, now.recent, now.tracks.secrets
    )
    seats = _remembered_seats(now, memory, upcard.centre, seen.plane)
    found_there = any(seats.votes) and upcard.first_seen - back_at < tuning.COMEBACK_SECONDS / 2
    if opening.late or found_there:
        table.tabled.accept(track for track in lone_cards(now.tracks) if not table.pile.holds(track))
        table.resume(_joining(seen))
    else:
        table.tabled.accept(s for s in now.tracks.visible if s.settled and not table.pile.holds(s))
    before = now.recent.unbroken(upcard.first_seen - tuning.DEALING_SECONDS, upcard.first_seen)
    missed = opening.late or memory.missed_a_deal
    saw_deal = not missed and follows_a_deal(upcard, before, now.reaches)
    dealer_sides = _dealer_sides(now, upcard, len(before)) if saw_deal else ()
    first_clue = () if any(seats.votes) else dealer_sides
    doubtful = game_of(hand.rules).end_of_hand(hand.rules).upcard and not upcard.reading.sure
    words = doubt_words(
        [ScoreDoubt(About.CARD, "the hand depends on an upcard that is hard to read")] if doubtful else []
    )
    dealt = Entry(Dealt(upcard.card), Author.CAMERA, seen.seconds, words)
    tail = EditableTail(
        (),
        hand.dealer,
        seats.taught(hand.dealer, first_clue),
        dealt,
        seats.is_seat_of(hand.dealer, dealer_sides),
    )
    late = opening.late or (not any(seats.votes) and was_hidden(upcard, seen, before))
    late = late or _another_dealt(now, upcard, first_clue)
    # In Gin either player may start, so a change of chairs shows only in who dealt.
    clue = first_clue if hand.rules.knock is None else dealer_sides
    beginning = Beginning(
        tail, (_JOINED,) * opening.late, not (saw_deal or any(seats.votes)), clue, late=late
    )
    return FollowedHand(table, replace(HandProgress.new(beginning, hand), shown=hand))


def joined(now: TableNow, hand: Hand, memory: Memory) -> FollowedHand | None:
    """Take up a hand that has entries and no memory of its table, if its cards are in view."""
    deal, seen = hand.deal, now.seen
    resting = [track for track in now.tracks.visible if track.settled and track.credible]
    if seen.seconds - now.tracks.started < 2 * tuning.SETTLE_SECONDS:
        return None
    discards = [track for track in resting if track.card in deal.buried]
    top = next((track for track in discards if track.card == deal.top_discard), None)
    opening = find_opening(now.tracks, seen)
    stored = memory.pile and as_place(seen.plane.to_table(np.array(memory.pile)))
    # A card of the top discard's name may have been taken into a meld, so the stock's place counts first.
    likeliest = opening.upcard if opening and opening.stock else top
    place = stored or (likeliest.centre if likeliest else None)
    if deal.melded:
        in_view = len(deal.melded.intersection(track.card for track in resting)) > len(deal.melded) / 2
    else:
        in_view = top is not None or not (hand.outcome or (hand.reopened and hand.under_way))
    if place is None or not in_view or (hand.reopened and memory.set_aside and hand.outcome):
        return None
    table = TableWatch(place, None, None, seen.seconds, now.reaches, now.recent, now.tracks.secrets)
    known = deal.melded | set(deal.count.cards)
    heap = [track for track in resting if table.pile.holds(track)]
    uppermost = max(heap, key=lambda track: track.reading.exposed, default=None)
    table.pile.stock = stock_beside(uppermost, seen) if uppermost else None
    table.pile.accept([s for s in heap if s.card in known or s in discards], uppermost)
    table.tabled.accept(track for track in resting if track.card in known and track not in heap)
    table.clearing.count_in(deal.melded | deal.buried)
    table.resume(_joining(seen))
    followed = any(e.by is Author.CAMERA and isinstance(e.event, Turn) for e in hand.entries)
    doubts = (_JOINED,) if hand.under_way and hand.outcome is None else ()
    tail = EditableTail(hand.entries, hand.dealer, _remembered_seats(now, memory, place, seen.plane))
    beginning = Beginning(
        tail, doubts, nameless=followed and not any(memory.seats.votes), warnings=hand.doubts
    )
    return FollowedHand(table, HandProgress.new(beginning, hand))


def is_false_start(now: TableNow, following: FollowedHand, hand: Hand, started: Opening | None) -> bool:
    """Whether what was taken for the upcard was a cut, a stray, or a card flashed in the deal."""
    table, seen = following.table, now.seen
    if started is None or not following.is_camera_alone or any(e.by is Author.PLAYER for e in hand.entries):
        return False
    lasted = seen.seconds - started.upcard.first_seen > _LONGEST_FALSE_START_SECONDS
    if (following.best.deal.melds and not table.cleared) or (lasted and _has_melded(following)):
        return False
    if table.cleared and following.turns_seen <= 2 and not _was_played_out(following):
        return True
    pile = table.pile
    stock_came_later = started.stock is None and pile.stock and pile.top is None
    if following.turns_seen or following.best.play.tabled or _was_played_out(following):
        long_bare = seen.seconds - (pile.bare_since or seen.seconds) > tuning.DEALING_SECONDS
        return bool(stock_came_later and long_bare and following.turns_seen <= 2)
    if stock_came_later:
        return True
    other = find_opening(now.tracks, seen)
    if other is None or pile.holds(other.upcard) or other.late:
        return False
    same_stock = other.stock and pile.stock and math.dist(other.stock, pile.stock) < tuning.CARD_WIDTH_MM
    if pile.top is None and not same_stock:
        return other.stock is not None
    return unlikeliness(other) < unlikeliness(replace(started, stock=pile.stock)) - _CLEARLY_NEARER_MM


def _has_melded(following: FollowedHand) -> bool:
    return bool(following.best.deal.melds or following.best.play.melds)


def _was_played_out(following: FollowedHand) -> bool:
    """In Gin the second card of a cut can pass for a knock in the first turn, but that shows a whole hand."""
    best = following.best
    return best.is_out and (following.turns_seen > 0 or len(best.shown) > max(best.deal.held) / 2)


def _dealer_sides(now: TableNow, upcard: CardTrack, looks: int) -> tuple[float, ...]:
    """The first clue to who sits where: the arm that dealt, or else the one that turned the upcard."""
    turned = upcard.first_seen
    if (
        side := now.reaches.busiest_side(turned - tuning.DEALING_SECONDS, turned, looks, upcard.centre)
    ) is not None:
        return (side,)
    since = turned - 1 - tuning.LISTED_SECONDS
    ends = now.reaches.near(upcard.centre, tuning.TOUCH_MM, since, turned + 0.3)
    # From the stock to the place beside it is too short a way to make a reach.
    ends = ends or now.recent.fingertips_at(upcard.centre, since, turned)
    return tuple(now.reaches.side(end, upcard.centre) for end in ends[-1:])


def _another_dealt(now: TableNow, upcard: CardTrack, turned_by: tuple[float, ...]) -> bool:
    """Whether another side was busy just before. It may have dealt, and this card be the first discard."""
    since, until = upcard.first_seen - tuning.HISTORY_SECONDS, upcard.first_seen - tuning.DEALING_SECONDS
    side = now.reaches.busiest_side(since, until, len(now.recent.between(since, until)), upcard.centre)
    apart = (sides.degrees_apart(side, each) for each in turned_by if side is not None)
    return min(apart, default=0.0) > 2 * tuning.SAME_ARM_DEGREES


def _remembered_seats(now: TableNow, memory: Memory, pile: Place, plane: Plane) -> Seats:
    turned = now.reaches.turned_degrees
    return memory.seats.turned(lambda degrees: sides.on_table(degrees, pile, plane) - turned)


def _joining(seen: TableView) -> Away:
    return Away(seen.seconds, seen.seconds - 2 * tuning.HISTORY_SECONDS, timed=False, joined=True)
