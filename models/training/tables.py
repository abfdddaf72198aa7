"""Table tops, and the things on them that are not cards."""

import cv2
import numpy as np

from models.arrays import Picture, placed
from models.drawing.dice import Dice
from models.drawing.ink import paint, sized
from models.drawing.placing import lay
from models.labels import SUITS
from models.training.invented_decks import CardMaker
from models.training.jokers import star


def draw_table(size: int, textures: list[Picture], dice: Dice) -> Picture:
    """A square of wood, cloth, plain or patterned table."""
    if textures and dice.chance(0.72):
        top = dice.pick(textures)
        if dice.chance(0.25):
            top = np.ascontiguousarray(top[..., dice.numpy.permutation(3)])
    else:
        colour = dice.colour() if dice.chance(0.55) else (dice.pick([20, 60, 190, 225, 250]),) * 3
        grain = dice.numpy.normal(1, dice.between(0, 0.1), (dice.whole(4, 128), dice.whole(4, 128), 1))
        top = sized((grain * colour).clip(0, 255).astype(np.uint8), 256, 256)
    if dice.chance(0.13):
        top = _checked(top, dice)
    view = placed(dice.between(0, size), dice.between(0, size), dice.between(0, 360), dice.ratio(0.5, 2.5))
    return cv2.warpAffine(top, view[:2], (size, size), borderMode=cv2.BORDER_REFLECT)


def _checked(top: Picture, dice: Dice) -> Picture:
    cloth, pitch = top.copy(), dice.whole(24, 100)
    for _ in range(dice.whole(1, 4)):
        colour = np.array(dice.colour() if dice.chance(0.5) else (dice.pick([10, 250]),) * 3)
        band = (np.arange(max(cloth.shape)) + dice.whole(0, pitch)) % pitch < dice.ratio(1, pitch / 2)
        for side in (cloth, cloth.transpose(1, 0, 2)):
            rows = band[: len(side)]
            side[rows] = (side[rows] + colour) / 2
    return cloth


def draw_clutter(maker: CardMaker, dice: Dice) -> Picture:
    """A BGRA score pad, box, phone or dish, or loose lettering for the cloth."""
    width, height = dice.whole(120, 260), dice.whole(120, 260)
    kind = dice.pick(["pad", "pad", "box", "lettering", "dish"])
    ground = (
        dice.colour(225, 255) if kind == "pad" else dice.pick([dice.colour(), (25, 25, 25), (235, 235, 235)])
    )
    pen = dice.pick([(30, 30, 30), (140, 50, 30), (40, 40, 200)]) if kind == "pad" else dice.colour()
    picture = np.full((height, width, 3), pen if kind == "lettering" else ground, np.uint8)
    alpha = np.full((height, width), 255, np.uint8)
    if kind == "dish":
        alpha[:] = 0
        centre, radius = (width // 2, height // 2), min(width, height) // 2 - 1
        cv2.circle(alpha, centre, radius, 255, -1, cv2.LINE_AA)
        for _ in range(dice.whole(1, 25)):
            spot = centre[0] + round(dice.about(radius / 4)), centre[1] + round(dice.about(radius / 4))
            cv2.circle(
                picture, spot, dice.whole(4, radius // 2), dice.colour(), dice.pick([-1, 2]), cv2.LINE_AA
            )
        return np.dstack([picture, alpha])
    writing, alphabet, line = np.zeros_like(alpha), maker.alphabet(), dice.whole(14, 42)
    for y in range(line, height - line // 2, round(line * dice.between(1.15, 1.7))):
        for x in range(line, width - line // 2, round(line * dice.between(0.75, 1.5))):
            if dice.chance(0.7):
                mask = alphabet[dice.pick("AJQK0123456789OERBDV")]
                if kind != "pad" and y > height - 2 * line and dice.chance(0.1):
                    mask = maker.pip(dice.pick(SUITS))
                elif kind != "pad" and dice.chance(0.06):
                    mask = star(dice)
                patch = writing[y - line // 2 :, x - line // 2 :][:line, : round(line * 0.65)]
                patch[:] = sized(mask, line * 0.65, line)[: patch.shape[0], : patch.shape[1]]
    if kind == "lettering":
        return np.dstack([picture, writing])
    paint(picture, writing, (width / 2, height / 2), pen)
    return np.dstack([picture, alpha])


def scatter(picture: Picture, clutter: list[Picture], dice: Dice) -> None:
    """Put some clutter and a few lines, such as cables and table edges, on a table in place."""
    size = len(picture)
    for _ in range(dice.whole(0, 2)):
        ends = dice.numpy.integers(-100, size + 100, (2, 2)).tolist()
        cv2.line(picture, ends[0], ends[1], dice.colour(), round(dice.ratio(1, 14)), cv2.LINE_AA)
    for _ in range(dice.whole(1, 4)):
        where = placed(
            dice.between(0, size), dice.between(0, size), dice.between(0, 360), dice.ratio(0.6, 1.5)
        )
        lay(picture, dice.pick(clutter), where, 0.3, 7)
