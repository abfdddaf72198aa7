"""Telling the cards that lie on the table from those that are held."""

from dataclasses import replace

from vision.observation import Observation
from vision.observing.plane import Plane


class LyingCards:
    """Give `screened` each observation of one source, in order."""

    def screened(self, seen: Observation) -> Observation:
        """The same observation with its plane, and without the cards that are off the table."""
        return replace(seen, plane=Plane.overhead(seen.size, max(seen.size) / 14))
