"""Where a replayed report differs from what the players made of the hand, in words."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import count

from rummycam.transcript import minutes, turn_text, turns_of
from scorekeeper.match.hand import Answered, Author, Hand, Misread
from scorekeeper.rules.cards import without, written
from scorekeeper.rules.events import Turn
from vision.follow import Replay
from vision.hand_report import HandReport, SeatScores
from vision.tracking.answers import Topic
from webui.views.step_labels import event_label

_ASKED: dict[str, str] = {
    Topic.CARD: "which card was read as {}",
    Topic.HELD: "whether a card was left in a hand",
    Topic.OWNER: "whose some cards were",
    Topic.TURN: "who played {}",
    Topic.WINNER: "who went out",
    Topic.DOUBLE: "whether it was a rummy",
    Topic.LAID_UNSEEN: "who laid {}",
    Topic.UNDONE: "whether undone cards were in play",
    Topic.LEFT_OUT: "whether to add {} to their count",
}


def differences(report: HandReport, game: Replay, players: Sequence[str]) -> list[str]:
    """One sentence for each difference: in the score first, then in the count, then in the turns."""
    theirs = report.hand
    ours = max((each.hand for each in game.hands), key=lambda hand: len(hand.entries), default=None)
    ours = ours or theirs.amended(0, ())
    found = [f"the replay sees {len(game.hands)} hands, and not one"] if len(game.hands) > 1 else []
    replayed, wanted = _scores_of(ours), report.banked or _scores_of(theirs)
    if replayed != wanted:
        whose = "the players banked" if report.banked else "the page showed"
        ours_text, theirs_text = _score_text(replayed, players), _score_text(wanted, players)
        found.append(f"the score: the replay has {ours_text}; {whose} {theirs_text}")
    return [*found, *_count_differences(ours, theirs, players), *_turn_differences(ours, theirs, players)]


def corrections(hand: Hand, players: tuple[str, ...]) -> Iterator[str]:
    """What the players told the page during the hand."""
    for entry in (entry for entry in hand.entries if entry.by is Author.PLAYER):
        how = f": {turn_text(entry.event)}" if isinstance(entry.event, Turn) else ""
        yield f"at {minutes(entry.at_seconds)} they entered {event_label(entry.event, players)}{how}"
    for pin in hand.pins:
        match pin:
            case Misread(seen, really):
                yield f"they said that {seen} is {really or 'no part of play'}"
            case Answered(question, choice):
                yield _answer_text(question, choice, players)


def _answer_text(key: str, choice: str, players: Sequence[str]) -> str:
    topic, (subject, *_) = Topic.of(f"{key}:")
    said = dict(zip(map(str, count()), players, strict=False)).get(choice, choice)
    asked = _ASKED.get(topic, "about the hand").format(subject or "the last card")
    return f"asked {asked}, they answered {said}"


def _scores_of(hand: Hand) -> SeatScores:
    if (outcome := hand.outcome) is None:
        return SeatScores(None, False, (0,) * hand.seats)
    return SeatScores(outcome.winner, outcome.rummy, tuple(map(outcome.score_of, range(hand.seats))))


def _score_text(result: SeatScores, players: Sequence[str]) -> str:
    if result.winner is None:
        return "no score"
    scores = ", ".join(f"{name} {points}" for name, points in zip(players, result.scores, strict=True))
    return f"{'a rummy' if result.rummy else 'a win'} for {players[result.winner]} ({scores})"


def _count_differences(ours: Hand, theirs: Hand, players: Sequence[str]) -> Iterator[str]:
    replayed, counted = ours.deal.count.cards, theirs.deal.count.cards
    if extra := without(replayed, counted):
        yield f"the count: only the replay has {written(extra)}"
    if lacking := without(counted, replayed):
        yield f"the count: only the players have {written(lacking)}"
    for seat, points in theirs.deal.count.numbers:
        yield f"the count: the players typed {points} for {players[seat]}"


def _turn_differences(ours: Hand, theirs: Hand, players: Sequence[str]) -> Iterator[str]:
    """Turns are compared by who played them and by their cards, since a draw changes no score."""
    replayed, recorded = turns_of(ours), turns_of(theirs)
    ours_played, theirs_played = (
        [(turn.seat, tuple(sorted(turn.tabled)), turn.discard) for _, turn in turns]
        for turns in (replayed, recorded)
    )

    def listed(turns: list[tuple[float, Turn]]) -> str:
        return (
            ", then ".join(f"{players[turn.seat]} {turn_text(turn)}" for _, turn in turns) or "no such turn"
        )

    matcher = SequenceMatcher(None, ours_played, theirs_played, autojunk=False)
    for change, start, end, their_start, their_end in matcher.get_opcodes():
        if change != "equal":
            ours_text, theirs_text = listed(replayed[start:end]), listed(recorded[their_start:their_end])
            yield f"turn {their_start + 1}: the replay has {ours_text}; the players have {theirs_text}"
