"""Photos as people save them, turned into upright BGR pictures."""

import io
import math
import warnings
from contextlib import suppress
from pathlib import Path
from typing import IO

import numpy as np
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from models.arrays import Picture

MOST_MEGAPIXELS = 120

_ENOUGH_PIXELS = 3000
"""The reader gains nothing from a longer side than this."""

_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF", "BMP", "GIF")

register_heif_opener()
Image.MAX_IMAGE_PIXELS = None  # MOST_MEGAPIXELS takes its place; Pillow's own limit is lower


class PhotoError(ValueError):
    """A file that gives no picture. The message starts with the file's name."""


def decode_photo(data: bytes, name: str) -> Picture:
    """Decode a photo, whose format is told from its content. `name` is only for errors.

    A very large JPEG comes at a half or a quarter of its size, which is far quicker and loses no card.
    """
    return _read(io.BytesIO(data), name, reduce=True)


def load_photo(path: Path | str) -> Picture:
    try:
        if Path(path).is_dir():
            raise PhotoError(f"{path}: this is a folder, not a photo")
        with Path(path).open("rb") as file:
            return _read(file if file.seekable() else io.BytesIO(file.read()), str(path))
    except OSError as error:
        raise PhotoError(f"{path}: {(error.strerror or 'cannot be read').lower()}") from error


def _read(file: IO[bytes], name: str, *, reduce: bool = False) -> Picture:
    start = file.read(16)
    if not start:
        raise PhotoError(f"{name}: the file is empty")
    file.seek(0)
    damaged = f"{name}: the photo is cut off or damaged"
    try:
        # Pillow warns of faults in metadata, which do the picture no harm.
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=_FORMATS) as image:
            if image.width * image.height > MOST_MEGAPIXELS * 1e6:
                size = f"{image.width} x {image.height} pixels"
                raise PhotoError(f"{name}: {size} is over the limit of {MOST_MEGAPIXELS} megapixels")
            if reduce and (share := _ENOUGH_PIXELS / max(image.size)) < 1:
                image.draft(None, (math.ceil(share * image.width), math.ceil(share * image.height)))
            ImageOps.exif_transpose(image, in_place=True)
            rgb = _as_rgb(image)
            return np.frombuffer(rgb.tobytes("raw", "BGR"), np.uint8).reshape(*rgb.size[::-1], 3).copy()
    except PhotoError:
        raise
    except UnidentifiedImageError as error:
        claimed = [kind for kind in _FORMATS if (accepts := Image.OPEN[kind][1]) and accepts(start)]
        if "TIFF" in claimed:
            raise PhotoError(f"{damaged}, or is a camera raw or 32-bit TIFF: save it as a JPEG") from error
        if claimed:
            raise PhotoError(damaged) from error
        raise PhotoError(f"{name}: not a JPEG, PNG, WebP, AVIF, HEIC, TIFF, BMP or GIF photo") from error
    except MemoryError as error:
        raise PhotoError(f"{name}: there is not enough memory to open this photo") from error
    except Exception as error:  # each of Pillow's decoders fails in its own way
        raise PhotoError(damaged) from error


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        image = _eight_bit(image)
    if image.mode == "CMYK" and (profile := image.info.get("icc_profile")):
        srgb = ImageCms.createProfile("sRGB")
        # Without a usable profile, the plain conversion below is near enough.
        with suppress(ImageCms.PyCMSError):
            image = ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB") or image
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")


def _eight_bit(image: Image.Image) -> Image.Image:
    """Scale deep greys to eight bits. Pillow's own conversion clips them to white."""
    values = np.nan_to_num(np.asarray(image, np.float32))
    white = next((level for level in (1, 255, 4095, 65535) if values.max() <= level), values.max())
    return Image.fromarray((values * (255 / white)).round().clip(0, 255).astype(np.uint8))
