"""A simulated hand of each game, through the real watcher, tracker, routes and store."""

from collections import Counter
from contextlib import closing

import pytest

from scorekeeper.rules.cards import parse_card
from scorekeeper.rules.games import GAMES
from scorekeeper.rules.games.choosing import chosen_rules
from scorekeeper.rules.house_rules import USUAL
from scorekeeper.rules.outcomes import card_points
from scorekeeper.storage.codec import encode
from tests.scorekeeper.game_records import NAMES
from tests.webui.lockstep import Lockstep
from tests.webui.photographed import as_shown
from vision.simulation.sensing.simulated_camera import SimulatedCamera
from vision.simulation.staging.staged_match import stage_match


class Followed:
    """An orderly hand, shown to the server as far as the losers' cards."""

    def __init__(self, server, seed, seats, game, words):
        match = stage_match(seed, seats, 1, {}, rules=chosen_rules(GAMES[game], words.split()))
        self.server, self.true = server, match.hands[0].hand
        self._seen = SimulatedCamera(match, 5).observations()
        server.screen.start(NAMES[:seats], dealer=match.dealer, rules=encode(match.rules))
        server.screen.post("camera/choose", source="0")
        self.watch_until(self.true.entries[-1].at_seconds - 1)

    def watch_until(self, seconds):
        self._now = seconds
        for seen in self._seen:
            self.server.show(seen)
            if seen.seconds >= seconds:
                return

    def watch(self):
        self.watch_until(self._now + 0.4)

    @property
    def outcome(self):
        return self.server.screen.page["hand"]["outcome"]

    @property
    def true_scores(self):
        return [self.true.outcome.score_of(seat) for seat in range(self.true.seats)]


@pytest.fixture
def follow(tmp_path):
    with closing(Lockstep(tmp_path)) as server:
        yield lambda *how: Followed(server, *how)


def test_penalties_go_to_their_seats_and_a_card_that_is_moved_stays_moved(follow):
    hand = follow(10, 3, "rummy", "scoring=penalty")
    owned = Counter((each["card"], each["seat"]) for each in hand.outcome["cards"])
    assert owned == Counter((str(card), seat) for card, seat in hand.true.deal.count.owned)
    assert hand.outcome["scores"] == hand.true_scores and not hand.outcome["warnings"]
    moved, scores = hand.outcome["cards"][0], hand.true_scores
    other = 3 - moved["seat"] - hand.outcome["winner"]
    hand.server.screen.act("give_cards", shown=[as_shown(hand.outcome, moved["card"])], seat=other)
    hand.watch()
    scores[moved["seat"]] -= card_points(parse_card(moved["card"]), USUAL)
    scores[other] += card_points(parse_card(moved["card"]), USUAL)
    assert hand.outcome["scores"] == scores


def test_a_swap_reaches_the_page_and_outlasts_a_restart(follow):
    hand = follow(11, 3, "rummy", "decks=2 jokers=4")
    hand.server.kill_and_restart()
    hand.watch()
    page = hand.server.screen.page["hand"]
    swaps = [swap for entry in page["timeline"] for swap in entry["event"].get("swaps", ())]
    true = [encode(swap) for entry in hand.true.entries for swap in getattr(entry.event, "swaps", ())]
    assert swaps == true != []
    assert page["outcome"]["scores"] == hand.true_scores and not page["outcome"]["warnings"]


def test_gin_shows_the_arrangement_that_was_scored(follow):
    hand = follow(5, 2, "gin", "")
    assert hand.outcome["arrangement"] == encode(hand.true.outcome.arrangement)
    assert hand.outcome["scores"] == hand.true_scores and not hand.outcome["warnings"]
    assert list(hand.server.screen.act("bank")["totals"].values()) == hand.true_scores
