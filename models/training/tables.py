"""Table tops, and the things on them that are not cards."""

import cv2
import numpy as np

from models.arrays import Picture, placed
from models.cards.labels import SUITS
from models.drawing.ink import paint, sized
from models.drawing.placing import lay
from models.drawing.rng import Rng
from models.training.art import Art
from models.training.invented_decks import CardMaker
from models.training.jokers import star
from models.training.ornament import ornament, print_word


def draw_table(size: int, textures: list[Picture], rng: Rng) -> Picture:
    """Draw a square of wood, cloth, plain or patterned table."""
    if textures and rng.chance(0.72):
        top = rng.pick(textures)
        if rng.chance(0.25):
            top = np.ascontiguousarray(top[..., rng.numpy.permutation(3)])
    else:
        colour = rng.colour() if rng.chance(0.55) else (rng.pick([20, 60, 190, 225, 250]),) * 3
        grain = rng.numpy.normal(1, rng.between(0, 0.1), (rng.whole(4, 128), rng.whole(4, 128), 1))
        top = sized((grain * colour).clip(0, 255).astype(np.uint8), 256, 256)
    if rng.chance(0.13):
        top = _checked(top, rng)
    view = placed(rng.between(0, size), rng.between(0, size), rng.between(0, 360), rng.ratio(0.5, 2.5))
    return cv2.warpAffine(top, view[:2], (size, size), borderMode=cv2.BORDER_REFLECT)


def draw_busy_table(size: int, art: Art, rng: Rng) -> Picture:
    """Draw a table that may have a damask cloth, or photographed things lying on them."""
    top = draw_table(size, art.textures, rng)
    if rng.chance(0.2):
        view = placed(0, 0, rng.between(0, 360), rng.ratio(0.8, 2))
        ink = cv2.warpAffine(
            ornament(256, 256, art, rng), view[:2], (size, size), borderMode=cv2.BORDER_REFLECT
        )
        ink = ink * np.float32(rng.between(0.2, 1))
        thread = np.full_like(top, rng.pick([rng.colour(), (10, 10, 10), (240, 240, 240)]))
        top = cv2.blendLinear(top, thread, 1 - ink, ink)
    for _ in range(rng.pick([0, 0, 0, 1, 2, 6]) if art.things else 0):
        thing = rng.pick(art.things)
        scale = rng.ratio(60, 380) / max(thing.shape)
        lay(
            top, thing, placed(rng.between(0, size), rng.between(0, size), rng.between(0, 360), scale), 0.3, 7
        )
    return top


def _checked(top: Picture, rng: Rng) -> Picture:
    cloth, pitch = top.copy(), rng.whole(24, 100)
    for _ in range(rng.whole(1, 4)):
        colour = np.array(rng.colour() if rng.chance(0.5) else (rng.pick([10, 250]),) * 3)
        band = (np.arange(max(cloth.shape)) + rng.whole(0, pitch)) % pitch < rng.ratio(1, pitch / 2)
        for side in (cloth, cloth.transpose(1, 0, 2)):
            rows = band[: len(side)]
            side[rows] = (side[rows] + colour) / 2
    return cloth


def draw_clutter(maker: CardMaker, rng: Rng) -> Picture:
    """Draw a BGRA score pad, box, phone or dish, or loose lettering for the cloth."""
    width, height = rng.whole(120, 260), rng.whole(120, 260)
    kind = rng.pick(["pad", "pad", "box", "lettering", "dish"])
    ground = (
        rng.colour(225, 255) if kind == "pad" else rng.pick([rng.colour(), (25, 25, 25), (235, 235, 235)])
    )
    pen = rng.pick([(30, 30, 30), (140, 50, 30), (40, 40, 200)]) if kind == "pad" else rng.colour()
    picture = np.full((height, width, 3), pen if kind == "lettering" else ground, np.uint8)
    alpha = np.full((height, width), 255, np.uint8)
    if kind == "dish":
        alpha[:] = 0
        centre, radius = (width // 2, height // 2), min(width, height) // 2 - 1
        cv2.circle(alpha, centre, radius, 255, -1, cv2.LINE_AA)
        for _ in range(rng.whole(1, 25)):
            spot = centre[0] + round(rng.about(radius / 4)), centre[1] + round(rng.about(radius / 4))
            cv2.circle(picture, spot, rng.whole(4, radius // 2), rng.colour(), rng.pick([-1, 2]), cv2.LINE_AA)
        return np.dstack([picture, alpha])
    writing, alphabet, line = np.zeros_like(alpha), maker.alphabet(), rng.whole(14, 42)
    for y in range(line, height - line // 2, round(line * rng.between(1.15, 1.7))):
        for x in range(line, width - line // 2, round(line * rng.between(0.75, 1.5))):
            if rng.chance(0.7):
                mask = alphabet[rng.pick("AJQK0123456789OERBDV")]
                if kind != "pad" and y > height - 2 * line and rng.chance(0.1):
                    mask = maker.pip(rng.pick(SUITS))
                elif kind != "pad" and rng.chance(0.06):
                    mask = star(rng)
                patch = writing[y - line // 2 :, x - line // 2 :][:line, : round(line * 0.65)]
                patch[:] = sized(mask, line * 0.65, line)[: patch.shape[0], : patch.shape[1]]
    if kind == "lettering":
        return np.dstack([picture, writing])
    paint(picture, writing, (width / 2, height / 2), pen)
    return np.dstack([picture, alpha])


def draw_printed_thing(art: Art, rng: Rng) -> Picture:
    """Draw a BGRA leaflet, chip or coaster, with lines of words on it."""
    ground, pen = (
        (rng.colour(215, 255), rng.colour(0, 90)) if rng.chance(0.6) else (rng.colour(), rng.colour())
    )
    width, height, line = rng.whole(100, 280), rng.whole(100, 280), rng.ratio(7, 34)
    picture, alpha = np.full((height, width, 3), ground, np.uint8), np.full((height, width), 255, np.uint8)
    if rng.chance(0.3):
        centre, radius, step = (
            (width // 2, height // 2),
            min(width, height) // 2 - 1,
            rng.pick([20, 30, 45, 60]),
        )
        alpha[:] = 0
        cv2.circle(alpha, centre, radius, 255, -1, cv2.LINE_AA)
        for start in range(0, 360, step):
            rim = radius * 7 // 8, radius * 7 // 8
            cv2.ellipse(picture, centre, rim, 0, start, start + step // 2, pen, radius // 5, cv2.LINE_AA)
    for y in range(rng.whole(12, 60), height - 10, round(line * rng.between(1.3, 3.5))):
        print_word(picture, (width * rng.between(0.3, 0.6), y), (width * 0.85, line), pen, art, rng)
    return np.dstack([picture, alpha])


def scatter(picture: Picture, clutter: list[Picture], rng: Rng) -> None:
    """Put some clutter and a few lines, such as cables and table edges, on a table in place."""
    size = len(picture)
    for _ in range(rng.whole(0, 2)):
        ends = rng.numpy.integers(-100, size + 100, (2, 2)).tolist()
        cv2.line(picture, ends[0], ends[1], rng.colour(), round(rng.ratio(1, 14)), cv2.LINE_AA)
    for _ in range(rng.whole(1, 4)):
        where = placed(rng.between(0, size), rng.between(0, size), rng.between(0, 360), rng.ratio(0.6, 1.5))
        lay(picture, rng.pick(clutter), where, 0.3, 7)
