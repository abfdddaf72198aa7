"""Taking a change of exposure or of white balance out of a comparison of two pictures."""

import cv2
import numpy as np

from models.arrays import Picture, middle


def relit(before: Picture, now: Picture) -> Picture:
    """Return the earlier picture with the gains of the present one. People are too few to sway it."""
    gains = (now[::8, ::8] + np.float32(4)) / (before[::8, ::8] + np.float32(4))
    return cv2.transform(before, np.diag(middle(gains.reshape(-1, 3))))
