"""One hand on the scripted table, watched by the real server: North's rummy, which is worth 176."""

from tests.vision.scripted import PILE, Table

PLAYERS = "North", "East", "South"
EASTS, SOUTHS = "4D 4C QC QS", "QH 9D 7H 10H 6H 8D 10C"
LOSERS_CARDS = f"{EASTS} {SOUTHS}".split()


class ScriptedHand(Table):
    """Its methods are the stages of the hand, in order."""

    def __init__(self, server, dealer=2):
        """South really deals."""
        self.server = server
        server.start(PLAYERS, dealer)
        super().__init__("JD")

    def see(self, seen):
        self.server.show(seen)
        self.hand = self.server.match.hand

    @property
    def screen(self):
        return self.server.screen

    @property
    def shown(self):
        return self.screen.page["hand"]

    @property
    def banked(self):
        return [(row["winner"], row["points"], row["warnings"]) for row in self.screen.page["match"]["sheet"]]

    def lose_camera(self):
        self.watched = False
        self.server.lose_camera()

    def restart(self):
        self.server.kill_and_restart()
        self.watched = True
        self.wait(3)

    def first_turns(self):
        self.plain_turns("8C KS 4S AD 6S 3S")
        self.take(0)
        self.discard(0, "8S")

    def east_melds(self):
        self.take(1)
        self.lay(1, "8S 9S 10S", 1)

    def east_discards(self):
        self.discard(1, "AH")

    def south_plays(self):
        self.plain_turns("AS", first=2)

    def north_melds(self):
        self.draw(0)
        self.lay(0, "3C 3H 3S", 7)
        self.lay(0, "5C 5D 5H", 6)
        self.lay(0, "7S", 1)

    def north_discards(self):
        self.discard(0, "6D")

    def losers_show(self):
        self.lay(1, EASTS, 4)
        self.lay(2, SOUTHS, 5)
        self.wait(2)

    def next_deal(self):
        self.pile, self.rows = [], {}
        self.wait(8)
        self.reach(0, PILE)
        self.pile.append(("10D", PILE))
        self.wait(3)

    def play(self, first, last):
        """The stages from one to another, both included."""
        stages = [
            self.first_turns,
            self.east_melds,
            self.east_discards,
            self.south_plays,
            self.north_melds,
            self.north_discards,
            self.losers_show,
            self.next_deal,
        ]
        for stage in stages[stages.index(first) : stages.index(last) + 1]:
            stage()
