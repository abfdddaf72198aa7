"""The whole view as JSON. All under "page" is private, and docs/reference/routes.md lists the rest."""

import json
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from scorekeeper.match.match import LONGEST_NOTE
from scorekeeper.match.players import LONGEST_NAME
from scorekeeper.rules.contracts import CONTRACT_SPANS, MOST_CONTRACTS
from scorekeeper.rules.deal import Phase
from scorekeeper.rules.games import GAMES
from scorekeeper.rules.house_rules import USUAL
from scorekeeper.storage.codec import encode, every_rule
from webui.limits import BIN_DAYS
from webui.live.session import State
from webui.room import Room
from webui.views.game_view import game_view, rule_set_view
from webui.views.hand_view import cut_view, hand_view, report_address
from webui.views.match_view import match_view
from webui.views.meld_view import meld_views
from webui.views.step_labels import redo_label, undo_label

_OFFERED = {
    "usual_rules": every_rule(USUAL),
    "games": [game_view(game) for game in GAMES.values()],
    "most_contracts": MOST_CONTRACTS,
    "contract_spans": {key: (span[0], span[-1]) for key, span in CONTRACT_SPANS.items()},
    "longest_name": LONGEST_NAME,
    "longest_note": LONGEST_NOTE,
    "bin_days": BIN_DAYS,
}


class Snapshots:
    """Each revision is drawn once, however many pages ask."""

    def __init__(self, room: Room) -> None:
        self._room = room
        self._last: dict[bool, tuple[int, str]] = {}

    def latest(self, for_host: bool) -> str:
        state, last = self._room.session.state, self._last.get(for_host)
        if last is None or last[0] != state.revision:
            last = self._last[for_host] = state.revision, json.dumps(_snapshot(self._room, state, for_host))
        return last[1]


def _snapshot(room: Room, state: State, for_host: bool) -> dict[str, Any]:
    seated = state.log.match.totals if state.log else {}
    page: dict[str, Any] = {
        "offered": _OFFERED,
        "way": state.settings.mode_for(state.hand.rules if state.hand else USUAL),
        "chosen_way": state.settings.way,
        "demo": state.demo,
        "hints": state.settings.hints,
        "rule_sets": [rule_set_view(kept) for kept in state.settings.rule_sets],
        "rules_asked": state.rules_asked and every_rule(state.rules_asked),
        "auto_bank": state.settings.auto_bank,
        "camera": asdict(room.camera.status),
        "unsaved": room.archive.trouble,
        "host": _host_view(room, state) if for_host else None,
        "cut": cut_view(state.overlay.cut),
        "letter": encode(room.letters.ambiguous),
        "people": encode([each for each in room.archive.players if for_host or each.name in seated]),
        "match": None,
    }
    public: dict[str, Any] = {"players": [], "turn": None, "melds": [], "totals": {}}
    if state.log and state.hand:
        log, match, deal = state.log, state.log.match, state.hand.deal
        overlay = state.overlay.as_shown(state.hand)
        melds = meld_views(state.hand, overlay.in_progress)
        report = report_address(match.id, match.hand, room.hand_recordings if for_host else None)
        page |= {
            "match": match_view(match),
            "hand": hand_view(match, overlay, room.album) | {"melds": melds, "report": report},
            "undo": undo_label(log),
            "redo": redo_label(log),
            "countdown": state.countdown,
            "awaits_photo": state.awaits_photo,
        }
        public = {
            "players": match.players,
            "turn": match.players[deal.turn] if deal.phase is Phase.PLAYING and not match.finished else None,
            "melds": [{"cards": meld["cards"], "firm": meld["firm"]} for meld in melds],
            "totals": match.totals,
        }
    return {"revision": state.revision, **public, "page": page}


def _host_view(room: Room, state: State) -> dict[str, Any]:
    settings, archive, progress = state.settings, room.archive, room.recorded.progress
    addresses = [
        {"link": address.link(settings.secret), "camera_link": address.link(settings.secret, as_camera=True)}
        | {"address": address.address, "adapter": address.adapter}
        for address in room.phones.open_addresses
    ]
    backup = archive.backup_offered
    backed_up = backup and encode(datetime.fromtimestamp(round(backup.stat().st_mtime), UTC))
    return {
        "phones": settings.phones,
        "doors": addresses,
        "devices": encode(room.phones.devices.joined),
        "groups": archive.groups,
        "decks": room.decks.stored.names,
        "deck_troubles": list(room.decks.stored.troubles.items()),
        "deck": settings.deck,
        "damaged": archive.damaged
        and {"folder": str(archive.damaged), "backup": backed_up, "lacks": encode(archive.lacking)},
        "recorded": progress
        and {
            "match": match_view(progress.match),
            "percent": progress.percent,
            "done": progress.done,
            "trouble": progress.trouble,
        },
    }
