"""Making pictures smaller, quickly and without aliasing."""

import cv2

from models.arrays import Picture


def shrunk(picture: Picture, size: tuple[int, int]) -> Picture:
    """Resize without aliasing. Halving first is several times faster than one area resize."""
    picture = halved(picture, size)
    return picture if picture.shape[1::-1] == size else cv2.resize(picture, size)


def halved(picture: Picture, least: tuple[int, int]) -> Picture:
    """Halve a picture for as long as it keeps about this size."""
    while picture.shape[1] >= 1.96 * least[0] and picture.shape[0] >= 1.96 * least[1]:
        half = picture.shape[1] // 2, picture.shape[0] // 2
        picture = cv2.resize(picture, half, interpolation=cv2.INTER_AREA)
    return picture
