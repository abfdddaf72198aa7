import shutil
import subprocess
import sys

import cv2
import numpy as np
import pytest

from vision.sources import SourceError, open_source, video_frames, video_seconds
from vision.sources.paced import PacedSource
from vision.sources.video import video_film


def write_film(path, rate=10, seconds=3):
    """The top left is white, and the brightness of the bottom half gives the time."""
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), rate, (128, 96))
    for number in range(round(rate * seconds)):
        picture = np.full((96, 128, 3), round(60 * number / rate), np.uint8)
        picture[:48] = 0
        picture[:48, :64] = 255
        writer.write(picture)
    writer.release()
    return path


def shown_seconds(frame):
    return frame.picture[60:].mean() / 60


def ffmpeg(*words):
    if not shutil.which("ffmpeg"):
        pytest.skip("ffmpeg is not installed")
    subprocess.run(["ffmpeg", "-v", "error", *map(str, words)], check=True, capture_output=True)


@pytest.fixture
def film(tmp_path):
    return write_film(tmp_path / "film.avi")


@pytest.mark.parametrize(("rate", "frames"), [(5, 15), (10, 30), (25, 30), (29.97, 30), (60, 30)])
def test_at_most_about_ten_frames_a_second_are_given_with_their_times(tmp_path, rate, frames):
    seen = list(video_frames(write_film(tmp_path / "film.avi", rate)))
    assert frames <= len(seen) <= frames + (rate > 10)
    assert [frame.seconds for frame in seen] == pytest.approx([*map(shown_seconds, seen)], abs=0.05)


def test_the_length_is_known_before_decoding(film):
    assert video_seconds(film) == pytest.approx(3)


def test_a_phone_held_upright_gives_upright_frames(film, tmp_path):
    sideways, phone = tmp_path / "sideways.mov", tmp_path / "phone.MOV"
    ffmpeg("-i", film, "-vf", "transpose=clock", "-c:v", "libx265", "-tag:v", "hvc1", sideways)
    try:
        ffmpeg("-display_rotation", 90, "-i", sideways, "-c", "copy", phone)
    except subprocess.CalledProcessError:  # before ffmpeg 6
        ffmpeg("-i", sideways, "-c", "copy", "-metadata:s:v", "rotate=90", phone)
    frames = list(video_frames(phone))
    assert len(frames) == 30
    assert frames[0].picture.shape == (96, 128, 3)
    assert frames[0].picture[:40, :56].min() > 200


def test_a_variable_frame_rate_keeps_true_time(tmp_path):
    steady, uneven = write_film(tmp_path / "film.avi", 30), tmp_path / "uneven.mp4"
    ffmpeg("-i", steady, "-vf", r"select=lt(t\,1)+not(mod(n\,9))", "-vsync", "vfr", uneven)
    seen = list(video_frames(uneven))
    assert len(seen) < 20
    assert [frame.seconds for frame in seen] == pytest.approx([*map(shown_seconds, seen)], abs=0.08)


def test_a_cut_off_file_gives_what_it_holds_in_silence(film):
    film.write_bytes(film.read_bytes()[: film.stat().st_size * 2 // 3])
    script = "import sys, vision.sources as s; print(len(list(s.video_frames(sys.argv[1]))))"
    done = subprocess.run([sys.executable, "-c", script, film], capture_output=True, text=True, check=True)
    assert 10 < int(done.stdout) < 25
    assert done.stderr == ""


@pytest.mark.parametrize("name", ["jeu de rami é.avi", "100%d.avi", "game-20:15.avi", "film"])
def test_any_name_will_do(film, name, monkeypatch):
    if sys.platform == "win32" and ":" in name:
        pytest.skip("Windows allows no colon in a name")
    monkeypatch.chdir(film.parent)
    film.rename(name)
    assert len(list(video_frames(name))) == 30


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("gone.mp4", None, "no such file"),
        ("empty.mp4", b"", "empty"),
        ("noise.mp4", bytes(range(256)) * 40, "not a video"),
        ("notes.txt", b"Ann 12, Bo 40\n" * 900, "not a video"),
        ("photo.png", cv2.imencode(".png", np.zeros((32, 32, 3), np.uint8))[1].tobytes(), "single picture"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_missing_or_broken_file_is_refused_at_once_by_name(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    for opener in (open_source, video_frames):
        with pytest.raises(SourceError, match=f"{name}: .*{cause}"):
            opener(str(tmp_path / name))


def played(film, clock_readings, speed=1.0):
    source = PacedSource(video_film(film), "film", speed, iter(clock_readings).__next__)
    frames = [source.next_frame(0) for _ in clock_readings]
    return [frame and round(frame.seconds, 1) for frame in frames], source


def test_a_file_plays_at_its_own_pace_and_drops_what_was_missed(film):
    times, source = played(film, [50, 50.05, 50.11, 50.12, 50.45])
    assert times == [0, None, 0.1, None, 0.4]
    assert not source.finished
    source.close()
    assert source.finished


def test_a_busy_computer_slows_the_film_down_and_it_ends(film):
    times, source = played(film, range(0, 170, 10))
    assert times == [*(number / 5 for number in range(15)), None, None]
    assert source.finished


def test_a_film_can_be_sped_up(film):
    assert played(film, [0, 0.11, 0.21], speed=3)[0] == [0, 0.3, 0.6]


def test_ten_bit_hdr_gives_plain_pictures_and_only_key_frames_if_asked(film, tmp_path):
    tags = "-color_trc", "arib-std-b67", "-color_primaries", "bt2020", "-colorspace", "bt2020nc"
    coding = "-c:v", "libx265", "-pix_fmt", "yuv420p10le", "-x265-params", "keyint=10:min-keyint=10"
    ffmpeg("-i", film, *coding, *tags, "-metadata", "title=\udcff", tmp_path / "hdr.mov")
    seen = list(video_frames(tmp_path / "hdr.mov"))
    assert [frame.seconds for frame in seen] == pytest.approx([*map(shown_seconds, seen)], abs=0.06)
    assert (len(seen), seen[0].picture.dtype) == (30, np.uint8)
    assert [still.seconds for still in video_film(tmp_path / "hdr.mov", keys_only=True)] == [0, 1, 2]
