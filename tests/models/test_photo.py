import io
import struct
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image

from models.photo import PhotoError, decode_photo, load_photo

QUARTERS = np.array([[(200, 30, 30), (30, 160, 30)], [(30, 30, 200), (255, 255, 255)]], np.uint8)
RGB = QUARTERS.repeat(64, 0).repeat(96, 1)
BGR = RGB[..., ::-1]
PHOTO = Image.fromarray(RGB)
FORMATS = ["JPEG", "PNG", "WEBP", "HEIF", "TIFF", "BMP", "GIF"]


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def assert_like(picture, expected):
    assert (picture.shape, picture.dtype) == (expected.shape, np.uint8)
    assert picture.flags.writeable
    assert np.abs(picture.astype(int) - expected).mean() < 4


@pytest.mark.parametrize("kind", FORMATS)
def test_each_format_is_told_by_its_content_under_any_name(tmp_path, kind):
    path = tmp_path / "jeu de cartes é.PNG"
    path.write_bytes(saved(PHOTO, kind))
    assert_like(load_photo(path), BGR)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF", "TIFF"])
@pytest.mark.parametrize(
    ("orientation", "stored"),
    [(2, RGB[:, ::-1]), (3, np.rot90(RGB, 2)), (6, np.rot90(RGB)), (8, np.rot90(RGB, -1))],
)
def test_a_turned_photo_comes_out_upright(kind, orientation, stored):
    exif = Image.Exif()
    exif[0x0112] = orientation
    assert_like(decode_photo(saved(Image.fromarray(stored), kind, exif=exif.tobytes()), "photo"), BGR)


def test_damaged_metadata_does_no_harm():
    exif = b"Exif\0\0II*\0\x08\0\0\0\xff\xff" + bytes(20)
    assert_like(decode_photo(saved(PHOTO, "JPEG", exif=exif), "photo"), BGR)


@pytest.mark.parametrize("kind", ["JPEG", "TIFF"])
@pytest.mark.parametrize("profile", [None, b"not a profile"])
def test_cmyk(kind, profile):
    assert_like(decode_photo(saved(PHOTO.convert("CMYK"), kind, icc_profile=profile), "photo"), BGR)


def test_transparency_is_white_whatever_lies_beneath():
    rgba = np.dstack([RGB, np.full(RGB.shape[:2], 255, np.uint8)])
    rgba[64:, 96:] = 0
    assert_like(decode_photo(saved(Image.fromarray(rgba), "PNG"), "photo"), BGR)


@pytest.mark.parametrize("ending", [".png", ".tiff"])
@pytest.mark.parametrize("scale", [np.uint8(1), np.uint16(257)])
def test_colour_and_grey_in_eight_or_sixteen_bits(ending, scale):
    assert_like(decode_photo(cv2.imencode(ending, BGR * scale)[1].tobytes(), "photo"), BGR)
    grey = decode_photo(cv2.imencode(ending, BGR[..., 0] * scale)[1].tobytes(), "photo")
    assert_like(grey, BGR[..., [0, 0, 0]])


def test_a_tiff_of_floating_point_colour_is_refused_by_its_kind():
    with pytest.raises(PhotoError, match="32-bit TIFF: save it as a JPEG"):
        decode_photo(cv2.imencode(".tiff", BGR / np.float32(255))[1].tobytes(), "photo")


def test_48_megapixels_are_loaded_whole_from_a_file(tmp_path):
    Image.new("L", (8000, 6000), 90).save(tmp_path / "photo.jpg")
    assert load_photo(tmp_path / "photo.jpg").shape == (6000, 8000, 3)


def test_over_120_megapixels_is_refused_from_the_header():
    small = saved(PHOTO, "PNG")
    header = b"IHDR" + struct.pack(">II", 11000, 11000) + small[24:29]
    huge = small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]
    with pytest.raises(PhotoError, match=r"huge\.png: 11000 x 11000 .* 120 megapixels"):
        decode_photo(huge, "huge.png")


@pytest.mark.parametrize(
    ("kind", "options"), [*((kind, {}) for kind in FORMATS), ("TIFF", {"compression": "tiff_lzw"})]
)
@pytest.mark.parametrize("share", [0.02, 0.5, 0.9])
def test_a_cut_off_photo_is_refused_by_name(kind, options, share, capfd):
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 255, (64, 64, 3), np.uint8))
    whole = saved(noise, kind, **options)
    with pytest.raises(PhotoError, match="half: the photo is cut off"):
        decode_photo(whole[: round(len(whole) * share)], "half")
    assert capfd.readouterr().err == ""


def test_other_files_are_refused_with_the_cause(tmp_path):
    (tmp_path / "empty.jpg").touch()
    (tmp_path / "notes.jpg").write_text("Ann 12, Bo 40")
    causes = {"empty.jpg": "is empty", "notes.jpg": "not a JPEG", "gone.jpg": "no such file", "": "a folder"}
    for name, cause in causes.items():
        with pytest.raises(PhotoError, match=f"{name}: .*{cause}"):
            load_photo(tmp_path / name)


@pytest.mark.parametrize(("width", "decoded"), [(4032, 4032), (8064, 4032)])
def test_an_uploaded_jpeg_is_halved_only_if_that_leaves_enough(width, decoded):
    photo = saved(PHOTO.resize((width, 128)), "JPEG")
    assert decode_photo(photo, "photo").shape[1] == decoded
