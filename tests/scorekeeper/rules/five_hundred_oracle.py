"""Legal tables of 500 Rummy, and a brute force that scores them with none of the product's search."""

from functools import cache
from itertools import combinations

from scorekeeper.rules.cards import ACE, Card
from scorekeeper.rules.melds import meld_problem
from scorekeeper.rules.outcomes import card_points
from scorekeeper.rules.readings import readings


def legal_table(dice, rules, players, melds, lay_offs):
    """Each player's groups of cards: melds of three, and then lay-offs on anyone's. Aces are favoured."""
    pack, table = list(rules.pack), []
    groups = [[] for _ in range(players)]

    def take(cards, owner):
        for card in cards:
            pack.remove(card)
        groups[owner].append(cards)

    for _ in range(20 * melds):
        rank, suit = dice.choice([1, 1, 2, 2, 4, 10, 11, 12, dice.randint(1, 13)]), dice.choice("CDHS")
        run = [Card((rank + step - 1) % 13 + 1, suit) for step in range(3)]
        cards = run if dice.random() < 0.6 else [Card(rank, each) for each in dice.sample("CDHS", 3)]
        wilds = [card for card in pack if rules.is_wild(card)]
        if wilds and dice.random() < 0.25:
            cards[dice.randrange(3)] = dice.choice(wilds)
        there = all(pack.count(card) >= cards.count(card) for card in cards)
        if len(table) < melds and there and not meld_problem(cards, rules):
            take(cards, dice.randrange(players))
            table.append([dice.choice(readings(tuple(cards), rules))])
    for _ in range(lay_offs):
        meld, card = dice.choice(table), None
        fits = [(card, grown) for card in dict.fromkeys(pack) if (grown := _grown(meld[0], card, rules))]
        if fits:
            card, meld[0] = dice.choice([each for each in fits if each[0].rank == ACE][:1] * 3 + fits)
            take([card], dice.randrange(players))
    return groups


def _grown(reading, card, rules):
    if not (card.suit == reading.suit or card.rank == reading.rank or rules.is_wild(card)):
        return None
    for other in readings((*reading.cards, card), rules):
        kept = set(zip(reading.cards, reading.faces, strict=False)) <= set(
            zip(other.cards, other.faces, strict=False)
        )
        if other.suit == reading.suit and kept and (other.suit or other.rank == reading.rank):
            return other
    return None


def every_score(hands, rules):
    """Each player's points, for every way to part all the tabled cards into melds. One deck only."""
    cards = [(card, owner) for owner, hand in enumerate(hands) for card in hand]
    low = min(rules.ace_points, 1)

    @cache
    def low_aces(left):
        if not left:
            return {frozenset()}
        first = min(left, key=lambda place: rules.is_wild(cards[place][0]))
        card, found = cards[first][0], set()
        for alike in (lambda other: other.rank == card.rank, lambda other: other.suit == card.suit):
            others = [p for p in left - {first} if alike(cards[p][0]) or rules.is_wild(cards[p][0])]
            for some in (some for size in range(2, len(others) + 1) for some in combinations(others, size)):
                for lows in _ways([cards[place] for place in (first, *some)], rules):
                    found |= {lows | rest for rest in low_aces(left - {first, *some})}
        return found

    return {
        tuple(sum(low if card in lows else card_points(card, rules) for card in hand) for hand in hands)
        for lows in low_aces(frozenset(range(len(cards))))
    }


def _ways(owned, rules):
    """For each way in which one player could have begun this meld, its low ace."""
    for reading in readings(tuple(sorted(card for card, _ in owned)), rules):
        for core in combinations(owned, 3):
            if len({owner for _, owner in core}) == 1 and _is_core(
                [card for card, _ in core], reading, rules
            ):
                first = reading.cards[0]
                yield frozenset([first] if reading.suit and reading.rank == first.rank == ACE else [])
                break


def _is_core(cards, reading, rules):
    """Jokers are all alike, so a player's own may take any joker's place."""
    if meld_problem(cards, rules):
        return False
    windows = (reading.cards[start : start + 3] for start in range(len(reading.cards) - 2))
    return not reading.suit or any(sorted(window) == sorted(cards) for window in windows)
