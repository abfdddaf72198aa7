"""Whether the camera gives enough pictures a second to follow the arms."""

_LONGEST_GAP_SECONDS = 0.29
"""A draw can fall between two frames that are farther apart than this. Four frames a second are enough."""

_FEWEST_GAPS = 20
"""A few late frames do not make a slow camera."""


class Pace:
    """Only the frames with a hand under way count, since a still table is looked at less often."""

    def __init__(self) -> None:
        self._gaps = self._long_gaps = 0

    def note(self, gap_seconds: float) -> None:
        self._gaps += 1
        self._long_gaps += gap_seconds > _LONGEST_GAP_SECONDS

    @property
    def is_slow(self) -> bool:
        return self._long_gaps > max(_FEWEST_GAPS, self._gaps / 2)
