"""The simulator is the tracker's yardstick, so it is held to the rules and to geometry on its own."""

import math
from collections import Counter
from itertools import combinations, pairwise
from random import Random

import numpy as np
import pytest

from models.arrays import depth_inside, overlap
from scorekeeper.rules.cards import DECK, parse_card
from scorekeeper.rules.deal import Deal
from scorekeeper.rules.events import DrawnFrom, Turn
from scorekeeper.rules.games import GAMES
from scorekeeper.rules.games.choosing import chosen_rules
from scorekeeper.rules.house_rules import HouseRules
from scorekeeper.rules.melds import meld_problem
from scorekeeper.rules.referee import apply, fouls
from vision.observation import Observation
from vision.perception.plane import Plane
from vision.simulation.demo import (
    DEMO_DEALER,
    DEMO_PLAYERS,
    demo_frames,
    demo_match,
    demo_source,
)
from vision.simulation.drawing.renderer import Renderer
from vision.simulation.script import Kind
from vision.simulation.sensing.misreading import mistaken_for
from vision.simulation.sensing.simulated_camera import SimulatedCamera
from vision.simulation.staging.staged_match import stage_match
from vision.simulation.staging.tactics import melds_in
from vision.simulation.troubles import CLOSE, USUAL, Fate, times

ORDERLY = {}
CORNERS = np.array([-0.5 - 0.7j, 0.5 - 0.7j, 0.5 + 0.7j, -0.5 + 0.7j])


def turns(true_hand):
    return [entry for entry in true_hand.hand.entries if isinstance(entry.event, Turn)]


def watch(match, frames_per_second=10):
    return list(SimulatedCamera(match, frames_per_second).detections())


def at(observations, seconds):
    return next(seen for seen in observations if seen.seconds >= seconds)


def lying(match, seconds):
    return [stay for stay in match.script.stays if not stay.to and stay.start <= seconds < stay.end]


def test_bots_find_the_melds_that_the_rules_allow():
    for seed in range(20):
        held = Random(seed).sample(DECK[:28], 10)
        legal = {
            frozenset(cards)
            for size in range(3, 8)
            for cards in combinations(held, size)
            if not meld_problem(cards, HouseRules())
        }
        assert set(map(frozenset, melds_in(held))) == legal


@pytest.mark.parametrize("seats", range(2, 7))
@pytest.mark.parametrize("noise", [0, 1, 10])
def test_the_referee_accepts_every_game_and_sees_just_the_fouls_that_stand(seats, noise):
    for true in stage_match(seats, seats, 5, times(noise)).hands:
        deal, fouled = Deal.new(seats, true.hand.dealer, true.hand.rules), 0
        for entry in true.hand.entries:
            fouled += isinstance(entry.event, Turn) and any(fouls(deal, entry.event))
            deal = apply(deal, entry.event)
        assert true.hand.sure
        assert bool(fouled) == any(foul.stands for foul in true.fouls)
        assert all(first.at_seconds < second.at_seconds for first, second in pairwise(turns(true)))
        assert all(meld_problem(foul.cards, HouseRules()) for foul in true.fouls if not foul.stands)


@pytest.mark.parametrize("seed", range(5))
def test_no_piece_is_in_two_places_and_no_time_runs_backward(seed):
    script, ends = stage_match(seed, 2 + seed, 3, times(5)).script, {}
    for stay in sorted(script.stays, key=lambda stay: (stay.start, stay.end)):
        assert ends.get(stay.piece, 0) - 1e-9 <= stay.start <= stay.end
        ends[stay.piece] = stay.end
    assert all(a[0] <= b[0] for reach in script.reaches for a, b in pairwise(reach.path))


def test_every_trouble_can_be_switched_on_and_none_happens_unasked():
    happened = set()
    for seed in range(43):
        # Some troubles crowd out others, so each match gets a different few.
        chances = dict.fromkeys(Random(seed).sample(list(USUAL), len(USUAL) // 2), 0.5)
        chances |= {"hoarding": 0.5, "no_discard": 0.9, "face_up_knock": 0.5, "one_spread": 0.5}
        game, seats = ("rummy", 2 + seed % 3) if seed < 40 else ("gin", 2)
        match = stage_match(seed, seats, 2, chances, rules=chosen_rules(GAMES[game], []))
        camera = SimulatedCamera(match, 0.1)
        list(camera.detections())
        names = {name for _, name in (*match.troubles, *camera.troubles)} - {"reshuffle"}
        assert names <= set(chances)
        happened |= names
    assert happened == set(USUAL)
    with pytest.raises(ValueError, match="no trouble called gremlins"):
        stage_match(0, chances={"gremlins": 1})


def test_a_seed_gives_one_match_at_any_frame_rate():
    fast, slow = (watch(stage_match(1, chances=ORDERLY), rate) for rate in (10, 5))
    assert [(seen.seconds, seen.arms, seen.backs) for seen in fast[::2]] == [
        (seen.seconds, seen.arms, seen.backs) for seen in slow
    ]


@pytest.mark.parametrize("seats", [2, 4, 6])
def test_in_orderly_play_every_move_shows(seats):
    match = stage_match(seats, seats, chances=ORDERLY)
    observations, (true,) = watch(match), match.hands
    for entry in true.hand.entries:
        if isinstance(entry.event, Turn):
            window = (seen for seen in observations if 0 <= seen.seconds - entry.at_seconds < 2.5)
            names = {card.name for seen in window for card in seen.cards if card.sure}
            assert set(map(str, entry.event.cards)) <= names
    count = true.hand.entries[-1]
    end = at(observations, count.at_seconds - 0.2)
    assert {*map(str, true.hand.deal.melded), *map(str, count.event.cards)} <= {c.name for c in end.cards}


def test_every_draw_is_the_players_arm_reaching_to_the_stock_or_the_pile():
    match = stage_match(2, 3, chances=ORDERLY)
    observations, entries = watch(match), match.hands[0].hand.entries
    dealt = at(observations, entries[0].at_seconds + 2.5)
    places = {DrawnFrom.STOCK: dealt.backs[0], DrawnFrom.DISCARD: dealt.cards[0].centre}
    width, bearings = abs(match.script.views[0][1].zoom), {}
    assert 1.2 < np.hypot(*(places[DrawnFrom.DISCARD] - places[DrawnFrom.STOCK])) / width < 2
    for before, entry in pairwise(entries[:10]):
        arms = [
            arm
            for seen in observations
            if before.at_seconds + 1 < seen.seconds < entry.at_seconds
            for arm in seen.arms
        ]
        arm = next(
            arm for arm in arms if np.hypot(*np.subtract(arm.tip, places[entry.event.drew])) < 0.4 * width
        )
        bearing = complex(*arm.entry) - complex(*dealt.size) / 2
        assert abs(np.angle(bearing / bearings.setdefault(entry.event.seat, bearing), deg=True)) < 25
    assert all(np.angle(bearings[(seat + 1) % 3] / bearings[seat]) > 0 for seat in range(3))


@pytest.mark.parametrize("seed", range(4))
def test_what_is_read_and_what_is_blocked_follow_from_geometry(seed):
    liars = {"misread", "doubtful", "dropout", "flicker", "freeze", "jokers"}
    match = stage_match(seed, 3 + seed, chances={name: 2 * CLOSE[name] for name in CLOSE.keys() - liars})
    checked = 0
    for seen in watch(match, 0.4):
        view, stays = match.script.view_at(seen.seconds), lying(match, seen.seconds)
        read = {card.name: card for card in seen.cards if card.confidence > 0.75}
        for stay in (stay for stay in stays if stay.piece.kind is Kind.FACE):
            above = [
                other for other in stays if other.layer > stay.layer and other.piece.kind is not Kind.MUG
            ]
            outlines = [pixels(view, other, CORNERS) for other in above]
            if card := read.get(str(stay.piece.card)):
                checked += 1
                assert all(depth_inside(outline, index) < 3 for outline in outlines for index in card.indices)
                own = pixels(view, stay, CORNERS)
                shares = {
                    str(o.piece.card): overlap(own, line) for o, line in zip(above, outlines, strict=True)
                }
                said = {name for name, other in read.items() if seen.cards.index(other) in card.covered_by}
                at_rest = {str(other.piece.card) for other in stays}
                assert all(shares[name] > 0 for name in said & at_rest)
                assert {name for name in read if shares.get(name, 0) > 0.25} <= said
                assert card.exposed <= 1.25 - max(shares.values(), default=0)
            elif all(overlap(pixels(view, stay, CORNERS), outline) == 0 for outline in outlines):
                unjudged = Observation(
                    seen.seconds, seen.size, (), (), (), seen.blocked, Plane(seen.size, 1000)
                )
                assert unjudged.blocked_share(pixels(view, stay, CORNERS * 0.8)) > 0
    assert checked > 100


def pixels(view, stay, points):
    return view.pixel(stay.pose.at + stay.pose.turn * points).view(float).reshape(-1, 2)


def test_an_unseen_discard_is_not_read_before_the_next_one_lands():
    match = stage_match(0, chances={"unseen_discard": 0.4})
    observations, unseen = watch(match), 0
    for discard, following in pairwise(match.hands[0].discards):
        if discard.piece in match.script.palmed:
            unseen += 1
            window = (s for s in observations if discard.at_seconds - 1 < s.seconds < following.at_seconds)
            pile = np.array(match.script.views[0][1].size) / 2
            near = [card for seen in window for card in seen.cards if np.hypot(*(card.centre - pile)) < 200]
            assert str(discard.piece.card) not in {card.name for card in near}
    assert unseen > 2


def test_a_misread_is_confident_and_lasts():
    match = stage_match(0, chances={"misread": 1})
    camera = SimulatedCamera(match)
    observations, upcard = list(camera.detections()), match.hands[0].hand.entries[0]
    cards = [card for seen in observations if 0 < seen.seconds - upcard.at_seconds < 3 for card in seen.cards]
    assert len({card.name for card in cards if card.sure}) == 1
    assert cards[-1].sure and cards[-1].name != str(upcard.event.upcard)


def test_misreadings_follow_the_readers_counted_confusions():
    fate, club = Fate(0, {}), parse_card("8C")
    said = Counter(str(mistaken_for(club, fate)) for _ in range(1000))
    assert said.most_common(1)[0][0] == "8S"
    assert said["8S"] > 5 * said["8H"] and said["6C"] > 5 * said["AC"]
    assert all(mistaken_for(card, fate) != card for card in DECK * 5)


def test_a_slanted_camera_is_one_that_the_products_plane_can_model():
    tilts, places = [], np.array([0, 4, 4j, -3 - 3j, 2 - 4j])
    for seed in range(12):
        view = stage_match(seed, 2 + seed % 5, 1, {"slant": 1}).script.views[0][1]
        lean, half_diagonal = -1j * view.tilt * view.zoom / abs(view.zoom), math.hypot(*view.size) / 2
        focal = abs(view.zoom) * view.distance / half_diagonal
        plane = Plane(view.size, view.distance, (lean.real, lean.imag), focal, view.barrel)
        found = plane.to_table(view.pixel(places).view(float).reshape(-1, 2)) @ (1, 1j)
        assert abs(found - found[0]) == pytest.approx(abs(places))
        assert view.pixel(view.behind(2 + 1j, 3.0)) == pytest.approx(view.pixel(2 + 1j, 3.0))
        tilts.append(plane.tilt_degrees)
    assert min(tilts) < 15 and 45 < max(tilts) <= 55


def test_fans_show_what_their_players_hold_and_only_when_they_face_the_camera():
    match = stage_match(6, 3, chances={"slant": 1, "held_fans": 1, "tipped_fan": 0.5})
    camera, view, facing_away, legible = SimulatedCamera(match, 1), match.script.views[0][1], 0, 0
    for seen in camera.detections():
        fans = [fan for fan in match.script.fans if fan.start <= seen.seconds < fan.end]
        held = {card for fan in fans for card in fan.cards}
        assert held.isdisjoint(stay.piece.card for stay in lying(match, seen.seconds))
        assert camera.held_in_view <= set(map(str, held))
        legible += len(camera.held_in_view & {card.name for card in seen.cards})
        for fan in fans:
            if fan.grip_at(seen.seconds).squareness(view) < 0.2:
                facing_away += 1
                assert camera.held_in_view.isdisjoint(map(str, fan.cards))
    assert legible > 100 and facing_away > 10
    last_held = {
        fan.seat: fan.cards for fan in match.script.fans if fan.seat != match.hands[0].hand.deal.winner
    }
    assert {card for cards in last_held.values() for card in cards} == set(
        match.hands[0].hand.deal.count.cards
    )


def test_a_shown_fan_is_legible_before_it_is_laid_down():
    match = stage_match(0, 2, chances={"shown_fan": 1})
    (fan,), camera = match.script.fans, SimulatedCamera(match, 1)
    next(seen for seen in camera.detections() if seen.seconds > fan.start)
    assert camera.held_in_view == set(map(str, match.hands[0].hand.deal.count.cards))


def test_two_hands_a_player_keep_their_tracks_through_reaches_and_dropouts():
    match = stage_match(1, 3, chances={"resting_hands": 1, "hand_dropout": 0.01})
    (first_at, _), (last_at, _) = match.hands[0].turns[0], match.hands[0].turns[-1]
    during = [seen for seen in watch(match) if first_at < seen.seconds < last_at]
    assert len({arm.track for seen in during for arm in seen.arms}) == 6
    assert 0.02 < np.mean([len(seen.arms) < 6 for seen in during]) < 0.2
    idle = next(seen for seen in during if len(seen.arms) == 6).arms
    tips = (np.array([a.tip for seen in during for a in seen.arms if a.track == arm.track]) for arm in idle)
    spread_pixels = min(np.sqrt(each.var(0).sum()) for each in tips)
    assert 63 * spread_pixels / abs(match.script.views[0][1].zoom) == pytest.approx(15, abs=3)
    middle = np.array(during[0].size) / 2
    assert all(math.dist(arm.towards_seat, middle) > math.dist(arm.tip, middle) for arm in idle)


def test_a_head_blocks_the_table_and_a_phantom_does_not():
    def sums(chances):
        observations = watch(stage_match(1, chances=chances), 2)
        return sum(len(seen.arms) for seen in observations), sum(seen.blocked.sum() for seen in observations)

    (arms, blocked), leaning, haunted = sums({}), sums({"leaning_in": 0.2}), sums({"phantom_arm": 0.5})
    assert leaning[0] == arms and leaning[1] > 1.3 * blocked
    assert haunted[0] > arms and haunted[1] == blocked


def test_the_demo_opens_with_an_early_meld_and_a_rummy():
    match = demo_match()
    first = match.hands[0]
    assert DEMO_PLAYERS[match.dealer] == DEMO_DEALER
    assert next(entry.at_seconds for entry in turns(first) if entry.event.melds) < 30
    assert first.hand.outcome.rummy and first.end_seconds < 100
    assert len(match.hands) > 1


def test_the_demo_plays_as_a_source():
    source = demo_source()
    assert np.array_equal(source.next_frame(1).picture, next(demo_frames()).picture)
    source.close()


@pytest.mark.parametrize("staged", [demo_match, lambda: stage_match(1, chances={"held_in_view": 1})])
def test_redrawing_only_what_moved_gives_the_same_picture(staged):
    script = staged().script
    running = Renderer(script, 3, 0)
    for seconds in range(0, 61, 2):
        picture = running.picture(seconds)
    assert np.array_equal(picture, Renderer(script, 3, 0).picture(60))
    assert (picture.min(2) > 200).mean() > 0.01
