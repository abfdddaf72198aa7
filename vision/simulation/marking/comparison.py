"""One graded hand, with the truth and the tracker's story side by side."""

from collections.abc import Iterator

from scorekeeper.match.hand import Hand
from scorekeeper.rules.cards import written
from scorekeeper.rules.count import Counted
from scorekeeper.rules.events import Dealt, Event, Reshuffled, Turn
from vision.simulation.marking.grading import GradedHand, score

_COLUMN = 62
_SAME_ROW_SECONDS = 3.0


def side_by_side(graded: GradedHand) -> Iterator[str]:
    true, said = graded.true, graded.said
    left = [(at, f"    ({name})") for at, name in graded.troubles if at]
    right = [(at, f"    ASKS {asked.key} -> {answer}") for at, asked, answer in graded.questions]
    if true:
        left += _entries(true.hand)
        left += [(foul.at_seconds, f"    FOUL by {foul.seat}: {written(foul.cards)}") for foul in true.fouls]
        yield "Throughout: " + (", ".join(name for at, name in graded.troubles if not at) or "nothing")
    if said:
        right += _entries(said.hand)
        right += [(f.at_seconds, f"    FOUL by {f.seat}: {written(f.cards)}: {f.reason}") for f in said.fouls]
    truth, story = (_result(each.hand) if each else "no such hand" for each in (true, said))
    yield f"{'Truth: ' + truth:<{_COLUMN}} Tracker: {story}"
    yield from _rows(sorted(left, key=lambda row: row[0]), sorted(right, key=lambda row: row[0]))
    yield from (f"{'':<{_COLUMN}} Warning: {warning}" for warning in (said.hand.warnings if said else ()))


def _rows(left: list[tuple[float, str]], right: list[tuple[float, str]]) -> Iterator[str]:
    while left or right:
        lag = right[0][0] - left[0][0] if left and right else None
        both = lag is not None and -0.5 < lag < _SAME_ROW_SECONDS and not left[0][1].startswith(" ")
        left_first = not right or (lag is not None and lag >= 0)
        cells = [
            "{:6.1f} {}".format(*side.pop(0)) if due else ""
            for side, due in ((left, both or left_first), (right, both or not left_first))
        ]
        yield f"{cells[0]:<{_COLUMN}} {cells[1]}".rstrip()


def _result(hand: Hand) -> str:
    if not (scored := score(hand)):
        return f"dealer {hand.dealer}, no winner"
    winner, rummy, points = scored
    return f"dealer {hand.dealer}, {winner} wins, {points}{', rummy' * rummy}{', sure' * hand.sure}"


def _entries(hand: Hand) -> list[tuple[float, str]]:
    return [(entry.at_seconds, _event(entry.event) + " ?" * bool(entry.doubts)) for entry in hand.entries]


def _event(event: Event) -> str:
    match event:
        case Turn():
            melds = "".join(f" [{written(meld)}]" for meld in event.melds)
            lay_offs = "".join(f" +{lay.card}" for lay in event.lay_offs)
            discard = f" > {event.discard or '??'}" if event.discarded else ""
            swaps = "".join(f" ={swap.card}" for swap in event.swaps)
            return f"{event.seat} {event.drew:<7}{swaps}{melds}{lay_offs}{discard}{' knocks' * event.knocks}"
        case Dealt(upcard) | Reshuffled(upcard):
            return f"{type(event).__name__.lower()} {upcard}"
        case Counted(owners=lots) if lots:
            return "counted " + ", ".join(f"{lot.seat}: {written(sorted(lot.cards))}" for lot in lots)
        case Counted(cards):
            return f"counted {written(sorted(cards))}"
        case _:
            return str(event)
