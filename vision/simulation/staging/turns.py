"""Acting out the turns of one hand."""

from dataclasses import replace

from scorekeeper.match.hand import Entry
from scorekeeper.rules.cards import Card
from scorekeeper.rules.events import DrawnFrom, Reshuffled
from scorekeeper.rules.melds import meld_problem
from vision.simulation.script import SPREAD_HAND_RADIUS, Kind, Piece, Pose
from vision.simulation.staging.bots import Move, PlayedDeal
from vision.simulation.staging.dealing import shuffle, start_stock
from vision.simulation.staging.distractions import distract
from vision.simulation.staging.gestures import GRIP_SECONDS, Table, face
from vision.simulation.staging.melding import lay_meld, lay_off, swap_wild, take_off
from vision.simulation.staging.tactics import Cards, melds_in, near_meld
from vision.simulation.truth import TrueDiscard, TrueFoul

QUICK_TAKE_SECONDS = 0.4


class Turns:
    """`act` fills `entries`, `fouls` and `discards` with what really happened."""

    def __init__(self, table: Table, game: PlayedDeal) -> None:
        self.entries: list[Entry] = []
        self.fouls: list[TrueFoul] = []
        self.discards: list[TrueDiscard] = []
        self._table, self._game, self._held = table, game, list(game.dealt)
        self._roughness = 0.06, 5.0
        if table.brings("sloppy_pile"):
            self._roughness = 0.18, 18.0
        elif table.brings("exact_pile"):
            self._roughness = 0.01, 0.7
        self._drift = table.fate.choice([-0.05j, 0.05j, 0.025]) if table.brings("drifting_pile") else 0
        self._hider: int | None = None
        """The seat whose hand is about to hide the top discard."""

    def act(self) -> None:
        steps = self._game.steps
        for step, following in zip(steps, [*steps[1:], None], strict=True):
            if isinstance(step, Reshuffled):
                self._reshuffle(step)
            else:
                self._turn(step, following if isinstance(following, Move) else None)

    def _reshuffle(self, event: Reshuffled) -> None:
        table, seat = self._table, self._table.fate.randrange(self._table.seats)
        assert event.upcard
        table.wait(1, 3)
        table.fate.log.append((table.now, "reshuffle"))
        table.take(seat, table.layout.pile)
        shuffle(table, seat, table.fate.uniform(2, 4))
        self.entries.append(Entry(event, at_seconds=start_stock(table, seat, event.upcard)))

    def _turn(self, move: Move, following: Move | None) -> None:
        table, turn, hidden = self._table, move.turn, self._hider is not None
        self._draw(move)
        table.hold(turn.seat, (*move.kept, *turn.cards))
        table.fate.log += [(table.now, trouble) for trouble in move.troubles]
        table.wait(0.3, 0.7 if hidden else 2.2)
        if not hidden and move.kept and table.rules.knock is None:
            self._false_starts(move)
            table.hold(turn.seat, (*move.kept, *turn.cards))
        ended = table.now
        for swap in turn.swaps:
            ended = swap_wild(table, turn.seat, swap.card, table.layout.melds[swap.meld])
        for cards in turn.melds:
            meld, ended = lay_meld(table, turn.seat, cards)
            table.layout.melds.append(meld)
        late = bool(turn.lay_offs and move.kept) and table.brings("late_lay_off")
        for lay in turn.lay_offs[: len(turn.lay_offs) - late]:
            _, ended = lay_off(table, turn.seat, lay.card, table.layout.melds[lay.meld], lay.stands_for)
        if turn.discard:
            table.wait(0, 0.8 if turn.tabled else 0)
            ended = self._discard(move, turn.discard, None if late else following)
        if late:
            lay = turn.lay_offs[-1]
            _, ended = lay_off(table, turn.seat, lay.card, table.layout.melds[lay.meld], lay.stands_for)
        self._held[turn.seat] = move.kept
        table.hold(turn.seat, move.kept)
        self.entries.append(Entry(turn, at_seconds=ended))
        if move.foul:
            self.fouls.append(TrueFoul(turn.seat, move.foul, ended, stands=True))

    def _draw(self, move: Move) -> None:
        table, layout, seat = self._table, self._table.layout, move.turn.seat
        top, takes = layout.pile[-1], move.turn.drew is DrawnFrom.DISCARD
        landed = table.lying[top].start
        if takes and self._hider is not None:
            self._hide(top, table.take(seat, [layout.pile.pop()], landed + GRIP_SECONDS) + GRIP_SECONDS)
            return
        if takes and self.entries and table.now < landed + 1 and table.brings("quick_take"):
            table.take(seat, [layout.pile.pop()], landed + QUICK_TAKE_SECONDS)
            return
        if self._hider is None:
            self._pause(seat)
        if takes:
            table.take(seat, [layout.pile.pop()])
            return
        if self._hider is None and table.brings("change_of_mind"):
            pose, layout.pile[-1] = table.lying[top].pose, replace(top)
            table.take(seat, [top])
            table.wait(0.2, 1.2)
            table.put(seat, layout.pile[-1:], [table.rough(pose, 0.05, 4)])
        drawn = Piece(Kind.BACK)
        table.set_down(drawn, layout.stock_pose, table.now)
        arrived = table.take(seat, [drawn])
        if layout.stock and not move.stock_left:
            table.lift(layout.stock, arrived)
            layout.stock = None

    def _pause(self, seat: int) -> None:
        table = self._table
        distract(table, seat, self._held)
        if self.entries and table.brings("impatient"):
            table.wait(-0.8, -0.3)
        else:
            table.wait(0.2, 1.8)

    def _false_starts(self, move: Move) -> None:
        """Cards that are laid, thought better of and taken back."""
        table, seat = self._table, move.turn.seat
        if table.fate.allows("illegal_meld") and (cards := near_meld(move.kept, table.rules)):
            meld, landed = lay_meld(table, seat, cards)
            self._foul("illegal_meld", seat, cards, landed)
            table.take(seat, meld.pieces)
        elif table.layout.melds and table.fate.allows("illegal_lay_off"):
            meld = table.fate.choice(table.layout.melds)
            cards = tuple(piece.card for piece in meld.pieces if piece.card)
            if wrong := [card for card in move.kept if meld_problem([*cards, card], table.rules)]:
                card = min(wrong, key=lambda card: abs(card.rank - cards[-1].rank))
                piece, landed = lay_off(table, seat, card, meld)
                self._foul("illegal_lay_off", seat, (*cards, card), landed)
                take_off(table, seat, piece, meld)
        elif (
            (held_back := melds_in(move.kept, table.rules))
            and not move.turn.melds
            and table.brings("withdrawn_meld")
        ):
            meld, _ = lay_meld(table, seat, held_back[0])
            table.wait(0.3, 2)
            table.take(seat, meld.pieces)

    def _foul(self, trouble: str, seat: int, cards: Cards, seconds: float) -> None:
        self.fouls.append(TrueFoul(seat, cards, seconds, stands=False))
        self._table.fate.log.append((seconds, trouble))
        self._table.wait(3, 7)

    def _discard(self, move: Move, card: Card, following: Move | None) -> float:
        table, layout, seat = self._table, self._table.layout, move.turn.seat
        if self._hider is None and move.kept and table.brings("taken_back"):
            mistake = face(table.fate.choice(move.kept))
            table.put(seat, [mistake], [self._pile_pose(card)])
            table.wait(0, 0.8)
            table.take(seat, [mistake])
        if move.turn.knocks:
            face_down = not table.brings("face_up_knock")
        else:
            face_down = not move.kept and table.brings("face_down_discard")
        piece = Piece(Kind.BACK) if face_down else face(card)
        covers = self._hider is not None
        pose = table.lying[layout.pile[-1]].pose if covers else self._pile_pose(card)
        landed = table.put(seat, [piece], [pose])
        if covers:
            self._hide(layout.pile[-1], landed)
        layout.pile.append(piece)
        self.discards.append(TrueDiscard(seat, piece, landed))
        if following and table.brings("unseen_discard"):
            self._hider = following.turn.seat if following.turn.drew is DrawnFrom.DISCARD else seat
        return landed

    def _pile_pose(self, card: Card) -> Pose:
        table, layout = self._table, self._table.layout
        top = layout.pile[-1] if layout.pile else None
        if top and top.card and top.card.rank == card.rank and "pile_triplet" in self._game.troubles:
            under = table.lying[top].pose
            return table.rough(Pose(under.at + 0.25 * under.turn, under.turn))
        if abs(layout.pile_pose.at - layout.stock_pose.at) < 2:
            layout.pile_pose = Pose(
                layout.pile_pose.at + self._drift * layout.pile_pose.turn, layout.pile_pose.turn
            )
        return table.rough(layout.pile_pose, *self._roughness)

    def _hide(self, piece: Piece, until_seconds: float) -> None:
        """Have a spread hand over a discard from the moment that it landed."""
        table = self._table
        stay = next(stay for stay in reversed(table.script.stays) if stay.piece is piece and not stay.to)
        assert self._hider is not None
        with table.meanwhile():
            seconds = until_seconds - stay.start
            table.hold_over(self._hider, stay.pose.at, seconds, SPREAD_HAND_RADIUS, at=stay.start)
        table.script.palmed.add(piece)
        self._hider = None
