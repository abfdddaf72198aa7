"""Between hands: stray cards, the cut, the shuffle, the deal and sweeping up."""

from scorekeeper.rules.cards import DECK, Card
from vision.simulation.script import Kind, Piece, Pose
from vision.simulation.staging.bots import PlayedDeal
from vision.simulation.staging.gestures import Layout, Table, face
from vision.simulation.staging.spreads import Spread, turned


def open_match(table: Table, dealer: int) -> None:
    fate = table.fate
    if not table.rules.jokers and table.brings("jokers"):
        corner = table.view.edge(turned(fate.choice([30, 150, 210, 330]))) * 0.8
        poses = [Pose(0), Pose(0.3, turned(8))]
        shift = table.room(poses, corner)
        for pose in poses:
            table.set_down(Piece(Kind.JOKER), Pose(pose.at + shift, pose.turn), 0)
    if table.brings("strays"):
        spread = Spread(Pose(fate.scatter(1.2), turned(fate.uniform(0, 360))), fate.uniform(0.3, 0.9))
        for place, card in enumerate(fate.sample(DECK, fate.randint(1, 5))):
            table.set_down(face(card), table.rough(spread.pose(place), 0.15, 12), 0)
        table.wait(2, 6)
        sweep_up(table, dealer)
    table.wait(0.3, 1)
    if table.brings("cut"):
        _cut(table, dealer)


def _cut(table: Table, dealer: int) -> None:
    fate = table.fate
    table.put(dealer, [Piece(Kind.BACK)], [Pose(fate.scatter(0.4), table.facing(dealer))])
    lowest = fate.choice([card for card in DECK if card.rank < 8])
    others = fate.sample([card for card in DECK if card.rank > lowest.rank], table.seats)
    for seat in range(table.seats):
        table.hold_over(seat, table.directions[seat] * 0.6, 0.2)
        table.put(seat, [face(lowest if seat == dealer else others[seat])], [table.free_pose(seat, 2.0)])
    table.wait(1.5, 4)
    sweep_up(table, dealer)


def sweep_up(table: Table, seat: int) -> None:
    """Gather the cards, a few handfuls at a time."""
    loose = [piece for piece in table.lying if piece.kind in (Kind.FACE, Kind.BACK)]
    while loose:
        near = table.lying[loose[-1]].pose.at
        handful = [piece for piece in loose if abs(table.lying[piece].pose.at - near) < 2.8]
        loose = [piece for piece in loose if piece not in handful]
        table.take(seat, handful)
    table.layout = Layout(Pose(0), Pose(0))


def shuffle(table: Table, seat: int, seconds: float) -> None:
    place = table.before(seat, 1.3)
    for side in (-0.4, 0.4):
        with table.meanwhile():
            hand = place + side * 1j * table.directions[seat]
            table.wave(seat, [hand + table.fate.scatter(0.15) for _ in range(6)], seconds / 5)
    deck = Piece(Kind.BACK)
    table.set_down(deck, Pose(place, table.facing(seat)), table.now + 0.5)
    table.now += seconds + 0.5
    table.lift(deck, table.now)


def deal(table: Table, game: PlayedDeal) -> float:
    """Returns when the upcard was turned."""
    fate, dealer = table.fate, game.dealer
    shuffle(table, dealer, fate.uniform(1.5, 3.5))
    piles = _deal_out(table, game)
    along, middle = turned(fate.choice([0, 180]) + fate.gauss(0, 5)), fate.scatter(0.2)
    apart = along * fate.uniform(0.68, 0.9)
    table.layout = Layout(Pose(middle - apart, along), Pose(middle + apart, along))
    turned_up = start_stock(table, dealer, game.upcard)
    with table.meanwhile():
        for seat, pile in enumerate(piles):
            table.now = turned_up + fate.uniform(-1, 1)
            table.take(seat, pile)
            table.hold(seat, game.dealt[seat])
    table.wait(2, 4)
    return turned_up


def start_stock(table: Table, seat: int, upcard: Card) -> float:
    """Put the stock down and turn up its top card. Returns when that lies still."""
    layout = table.layout
    layout.stock, layout.pile = Piece(Kind.BACK), [face(upcard)]
    table.put(seat, [layout.stock], [layout.stock_pose])
    table.wave(seat, [layout.stock_pose.at, layout.stock_pose.at, layout.pile_pose.at], 0.4)
    landed = table.script.reaches[-1].path[-2][0]
    table.fly(layout.pile[0], layout.stock_pose, layout.pile_pose, landed - 0.4, landed)
    table.set_down(layout.pile[0], layout.pile_pose, landed)
    return landed


def _deal_out(table: Table, game: PlayedDeal) -> list[list[Piece]]:
    fate, dealer = table.fate, game.dealer
    order = [(dealer + 1 + step) % table.seats for step in range(table.seats)]
    rows = range(max(map(len, game.dealt)))
    cards = [(seat, card) for row in rows for seat in order for card in game.dealt[seat][row : row + 1]]
    places = [table.before(seat, 1.1, -1.2 * (seat == dealer)) for seat in range(table.seats)]
    hand, step_seconds = table.before(dealer, 1.5, 0.6), fate.uniform(0.18, 0.32)
    flashed = fate.randrange(len(cards)) if table.brings("flashed_card") else None
    piles: list[list[Piece]] = [[] for _ in order]
    table.wave(dealer, [hand + 0.15 * (places[seat] - hand) for seat, _ in cards], step_seconds)
    start = table.script.reaches[-1].path[1][0]
    for number, (seat, card) in enumerate(cards):
        piece, pose = Piece(Kind.BACK), table.rough(Pose(places[seat], table.facing(seat)), 0.12, 14)
        landed = start + number * step_seconds + 0.3
        table.fly(piece, Pose(hand, pose.turn * turned(40)), pose, landed - 0.3, landed)
        if number == flashed:
            shown = face(card)
            table.set_down(shown, Pose(pose.at * 0.75, pose.turn), landed)
            landed += fate.uniform(0.4, 1.2)
            table.lift(shown, landed)
        table.set_down(piece, pose, landed)
        piles[seat].append(piece)
    return piles
