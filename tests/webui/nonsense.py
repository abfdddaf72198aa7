"""Random moves and requests, most of them wrong."""


def random_move(dice):
    def seat():
        return dice.choice([0, 0, 1, 1, 2, 2, -1, 6])

    def card():
        return dice.choice(["5H", "6H", "7H", "8H", "5S", "5C", "KD", "AS"])

    def cards():
        return [card() for _ in range(dice.randrange(4))]

    names = dice.sample(["North", "East", "South", "West"], dice.randrange(1, 5))
    turn = {"seat": seat(), "melds": [cards()][: dice.randrange(2)], "discard": card(), "stands": True}
    event = dice.choice(
        [
            {"type": "turn", **turn},
            {"type": "turn", **turn, "lay_offs": [{"card": card(), "meld": seat()}]},
            {"type": "resync", "turn": seat(), "held": dice.choice([None, [], [1, 1, 1], [1, 2]])},
            {"type": dice.choice(["dealt", "reshuffled"]), "upcard": card()},
            {"type": "counted", "cards": cards(), "numbers": [[seat(), 5]]},
            {"type": "scored", "winner": seat(), "rummy": True},
        ]
    )
    return dice.choice(
        [
            *({"type": kind} for kind in ("bank", "redeal", "undone", "redone", "rematch")),
            *[{"type": "enter", "event": event, "position": dice.choice([None, None, seat()])}] * 8,
            {"type": "rewrite", "position": seat(), "was": event, "event": dice.choice([None, event])},
            {"type": "reseat", "players": names, "dealer": seat()},
            {"type": "correct", "row": seat(), "winner": names[0], "subtotal": seat()},
            {"type": "handicapped", "player": names[0], "points": 10 * seat()},
            {"type": "go_out", "winner": seat()},
            {"type": "add_cards", "cards": cards()},
            {"type": "type_in", "seat": seat(), "text": " ".join(cards())},
            {"type": "confirmed", "row": seat()},
            {"type": "key_in", "seat": seat(), "points": seat()},
            {
                "type": "change_card",
                "seen": card(),
                "really": dice.choice([None, card()]),
                "position": seat(),
            },
        ]
    )


def nonsense_requests(app, dice):
    """One for every route and method, as arguments for a test client. None names a real source."""
    values = [None, True, -1, 2, 2**70, 1.5, "", "nothing", "\0", "7H", "taps", "\ud800", [], ["7H"], {}]
    names = ["name", "id", "card", "cards", "seats", "way", "auto_bank", "source", "revision", "action"]
    for rule in app.url_map.iter_rules():
        filler = dice.choice(["x", "%00", "..%2F..", "%ff", "é" * 300])
        path = rule.rule.split("<")[0] + (filler if rule.arguments else "")
        texts = ["", "9" * 30, "²", "{", "[]", '{"players": ["A", "B"]}', "🎲" * 200]
        query = {
            name: dice.choice(texts) for name in ("skip", "start", "link", "name", "since", "hand", "id")
        }
        body = dice.choice(
            [{"json": {dice.choice(names): dice.choice(values)}}, {"data": dice.randbytes(40)}]
        )
        for method in sorted(rule.methods - {"HEAD", "OPTIONS"}):
            yield {"path": path, "method": method, "query_string": query, **body}
