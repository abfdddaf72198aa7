"""One picture from a source."""

from dataclasses import dataclass

from models.arrays import Picture


@dataclass(frozen=True, eq=False)
class Frame:
    """An upright BGR picture, and when it was taken. Times from one source never go back."""

    picture: Picture
    seconds: float
