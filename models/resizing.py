"""Making pictures smaller, quickly and without aliasing."""

import cv2

from models.arrays import Picture


class Reducible:
    """A picture that is wanted at several sizes. Each halving of it is done once."""

    def __init__(self, picture: Picture) -> None:
        self.picture, self._halves = picture, [picture]

    def to(self, size: tuple[int, int]) -> Picture:
        """Resize without aliasing. Halving first is several times faster than one area resize."""
        level, picture = 0, self.picture
        while picture.shape[1] >= 1.96 * size[0] and picture.shape[0] >= 1.96 * size[1]:
            level += 1
            if level == len(self._halves):
                half = picture.shape[1] // 2, picture.shape[0] // 2
                self._halves.append(cv2.resize(picture, half, interpolation=cv2.INTER_AREA))
            picture = self._halves[level]
        return picture if picture.shape[1::-1] == size else cv2.resize(picture, size)


def shrunk(picture: Picture, size: tuple[int, int]) -> Picture:
    return Reducible(picture).to(size)
