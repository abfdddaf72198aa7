"""Everything that real tables and cameras do to a tracker, by name, and how often."""

from collections.abc import Mapping
from random import Random

Chances = Mapping[str, float]
"""The chance of each trouble at each occasion for it. One that is left out never happens."""

# The rates are judgements, not measurements of real games.
CLOSE: Chances = {
    # Each match
    "tilt": 0.5,  # the camera is 10 to 35 degrees from overhead
    "low_resolution": 0.3,  # 720p
    "portrait": 0.1,
    "upside_down": 0.2,
    "slow_camera": 0.1,  # half the frame rate
    "four_indices": 0.2,
    "sensor_noise": 0.3,  # still cards are read afresh more often, and less steadily
    "anticlockwise": 0.02,  # the names are in the order of play, but play runs the other way round
    "strays": 0.15,  # cards already lie about
    "cut": 0.2,
    "jokers": 0.15,  # set aside face up, and now and then taken for a jack
    "held_in_view": 0.3,  # the backs of held cards show at the frame's edge
    "hands_in_view": 0.2,  # the players' idle hands lie on the table
    # Each hand
    "wrong_dealer": 0.01,  # a match's last hand is dealt by the same player as the one before
    "wrong_starter": 0.01,
    "extra_card": 0.005,
    "flashed_card": 0.08,
    "sloppy_pile": 0.3,
    "exact_pile": 0.15,  # each discard lands squarely on the last
    "drifting_pile": 0.15,
    "pile_triplet": 0.1,  # discards of one rank follow each other, and all show
    "no_discard": 0.3,  # the winner tables the last card, where a discard was possible
    "face_down_discard": 0.15,
    "face_up_knock": 0.25,
    "tossed_at_once": 0.3,
    "swept_early": 0.08,
    # Each player in each hand
    "hoarding": 0.2,  # melds are held back for a rummy, so losers show would-be melds
    "tossed": 0.3,  # a loser's cards land roughly
    "bunched": 0.1,  # they land in a heap, and are spread a moment later
    "over_melds": 0.08,
    "late_loser": 0.06,
    "one_spread": 0.3,  # a hand of Gin is laid out as it was held, and not meld by meld
    # Each turn
    "impatient": 0.2,  # it starts before the last player's arm has left
    "quick_take": 0.2,  # if the discard is taken, it is after 0.4 s
    "unseen_discard": 0.035,  # a hand hides it until it is taken or covered
    "taken_back": 0.015,  # a discard is taken back and another made
    "change_of_mind": 0.015,  # the top discard is picked up and put back
    "rethrow": 0.03,  # a useless discard is taken, to be thrown again later
    "withdrawn_meld": 0.02,  # if a legal meld is held back, it is laid and picked up again
    "late_lay_off": 0.08,  # if there is a lay-off, it comes just after the discard
    "illegal_meld": 0.004,  # and it is taken back
    "illegal_lay_off": 0.004,  # and it is taken back
    "illegal_meld_stands": 0.0005,
    "second_meld": 0.05,  # if a second is held, it is laid too
    "throw_back": 0.002,
    "out_of_turn": 0.0005,
    "resting_arm": 0.04,  # on a meld, for several turns
    "hovering": 0.05,
    "pointing": 0.04,
    "reach_out_of_turn": 0.02,
    "glimpse": 0.02,  # held cards tilt into view
    "tidied_pile": 0.04,
    "moved_pile": 0.01,
    "slid_meld": 0.03,
    "squared_meld": 0.01,
    "mug": 0.008,  # put down on a meld
    "bump": 0.008,
    "camera_turned": 0.001,
    "refocus": 0.01,
    "freeze": 0.004,  # the last frame is repeated for seconds
    "dropped_frames": 0.004,
    "exposure": 0.03,
    "light_change": 0.006,
    "glare": 0.01,
    # Each meld
    "card_by_card": 0.35,
    "descending": 0.25,
    "leftward": 0.2,
    "fan": 0.2,
    "column": 0.12,
    "askew": 0.15,
    "touching": 0.1,  # another meld, or the pile
    "cut_by_edge": 0.02,
    "out_of_view": 0.001,
    # Each lay-off
    "passed_across": 0.08,  # the meld's owner puts it in place
    "covering_lay_off": 0.1,  # if it goes at the bottom end, it is laid on top and hides an index
    # Each reach of an arm
    "arm_missed": 0.033,
    "arm_wrong_side": 0.022,
    # Each card, for as long as it lies there
    "doubtful": 0.022,
    "misread": 0.0023,
    # Each time a still card is read afresh
    "dropout": 0.04,
    "flicker": 0.01,  # for a moment it has another name
}
"""The troubles of any table, even if the camera sees nothing but the cards and the arms."""

ROOM: Chances = {
    # Each match
    "slant": 0.5,  # the camera is up to 55 degrees from overhead, at any rotation, and may have a wide lens
    "held_fans": 0.6,  # the camera sees the fans that the players hold
    "resting_hands": 0.6,  # both hands of each player are in view all the time, and are followed
    # Each time a fan is held in a new way
    "tipped_fan": 0.25,  # far back, so that its faces look upward
    "still_fan": 0.4,  # it does not sway at all
    "fan_in_the_way": 0.1,  # it may hide cards on the table
    "holder_missed": 0.05,  # the hand that holds it is not found, for as long as it is held so
    # Each loser
    "shown_fan": 0.08,  # held out for all to see, and laid down some seconds later
    # Each reach of an arm
    "leaning_in": 0.015,  # a head and shoulders hide part of the table for some seconds
    "phantom_arm": 0.04,  # for a moment, an arm that is not there is reported too
    # Each rest of a hand
    "fidgeting": 0.3,
    # Each followed hand in each frame
    "hand_dropout": 0.02,  # it is missed for a frame or two
}
"""The troubles of a camera that sees the players as well as the table."""

USUAL: Chances = {**CLOSE, **ROOM}

MOST_LIKELY = 0.9
"""However noisy the game, orderly play still turns up."""


def times(noise: float, chances: Chances = USUAL) -> Chances:
    """Every chance multiplied."""
    return {name: min(MOST_LIKELY, chance * noise) for name, chance in chances.items()}


class Fate(Random):
    """Seeded chance, and a log of the troubles that it let happen."""

    def __init__(self, seed: int | str, chances: Chances) -> None:
        if unknown := sorted(set(chances) - set(USUAL)):
            raise ValueError(f"there is no trouble called {', '.join(unknown)}")
        super().__init__(seed)
        self._chances = dict.fromkeys(USUAL, 0.0) | dict(chances)
        self.log: list[tuple[float, str]] = []

    def allows(self, trouble: str) -> bool:
        """Roll for a trouble without logging it."""
        return self.random() < self._chances[trouble]

    def brings(self, trouble: str, seconds: float) -> bool:
        """Roll for a trouble, and log it if it happens."""
        if happens := self.allows(trouble):
            self.log.append((seconds, trouble))
        return happens

    def scatter(self, spread: float) -> complex:
        return complex(self.gauss(0, spread), self.gauss(0, spread))
