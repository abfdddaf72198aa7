"""`rummycam doctor`: what a bug report needs, and what to do about anything that is wrong.

Each examination imports what it needs, so that a package which does not load is a finding like any other.
"""

import os
import platform
import re
import shutil
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import date
from importlib import import_module, metadata
from pathlib import Path

from rummycam.errors import UserError, import_advice, printable
from scorekeeper.rules.refusal import Refusal
from scorekeeper.storage.database import StoreDamaged, StoreTooNew
from scorekeeper.storage.store import Store
from webui.data_folder import DataFolder
from webui.storage.backups import SET_ASIDE

PROBLEM_FOUND = 1
"""The exit status when anything is reported as a problem."""

LEAST_FREE_BYTES = 250_000_000
"""Room for the stored pictures at their limit, and a backup."""

SLOWEST_FRAME_SECONDS = 1.0
"""Of processor time. Beyond it, a quick turn can pass between two looks at the table."""

_PACKAGES = {
    "opencv-python": "cv2",
    "onnxruntime": "onnxruntime",
    "av": "av",
    "numpy": "numpy",
    "pillow": "PIL.Image",
    "pillow-heif": "pillow_heif",
    "flask": "flask",
    "uvicorn": "uvicorn",
    "cryptography": "cryptography.x509",
}
_OTHER_OPENCVS = ("opencv-python-headless", "opencv-contrib-python", "opencv-contrib-python-headless")
_REINSTALL = "Install rummycam again: in a clone, delete .venv and run the launcher."


@dataclass(frozen=True)
class Fact:
    """`subject` is a name from elsewhere, such as a camera's or a folder's, and may hold a player's."""

    text: str
    advice: str = ""
    problem: bool = False
    subject: str = ""


def doctor(arguments: Namespace) -> int:
    try:
        folder = DataFolder.at(arguments.data_dir)
    except Refusal as error:
        raise UserError(str(error)) from None
    examinations = {
        "Versions": _versions(),
        "Video": _video(),
        "Cameras": _cameras(),
        "Network": _network(),
        "Data folder": _data(folder),
        "Reader": _reader(),
    }
    names, problems = _players(folder), 0
    for title, facts in examinations.items():
        print(title, flush=True)
        for fact in _even_if_it_fails(facts):
            problems += fact.problem
            subject = f"{_nameless(fact.subject, names)}: " if fact.subject and names is not None else ""
            mark = "PROBLEM" if fact.problem else "note" if fact.advice else "ok"
            print(f"  {mark:8}{printable(subject + fact.text)}")
            if fact.advice:
                print(f"{'':10}{printable(fact.advice)}")
    print(f"Problems found: {problems}" if problems else "No problem was found.")
    return PROBLEM_FOUND if problems else 0


def _even_if_it_fails(facts: Iterator[Fact]) -> Iterator[Fact]:
    """An error's own words are left out, since they may quote what is stored."""
    try:
        yield from facts
    except Exception as error:  # the other examinations are still wanted
        yield Fact(f"this could not be examined ({type(error).__name__})", _REINSTALL, problem=True)


def _players(folder: DataFolder) -> list[str] | None:
    """List the players' names.

    Returns None if damage may have hidden some, so that no subject is safe to print.
    """
    with suppress(Refusal, OSError):
        if not folder.database.exists():
            return None if folder.database_is_lost else []
        if not folder.database.stat().st_size:
            return None
        with closing(Store(folder.database, read_only=True)) as store:
            return None if SET_ASIDE in store.notes() else [player.name for player in store.players()]
    return None


def _nameless(subject: str, names: list[str]) -> str:
    """A Mac calls a phone that it can use as a camera after its owner."""
    subject = re.sub(r"^.+(?=iPhone|iPad)", "", subject.replace(str(Path.home()), "~", 1))
    for name in sorted(names, key=len, reverse=True):
        subject = re.sub(
            rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", "(a player)", subject, flags=re.IGNORECASE
        )
    return subject


def _installed(package: str) -> str | None:
    with suppress(metadata.PackageNotFoundError):
        return metadata.version(package)
    return None


def _versions() -> Iterator[Fact]:
    yield Fact(f"rummycam {_installed('rummycam') or '(not installed)'}")
    yield Fact(f"Python {platform.python_version()} on {platform.platform()}, {os.cpu_count()} processors")
    for package, module in _PACKAGES.items():
        named = f"{package} {_installed(package) or '(not installed)'}"
        try:
            import_module(module)
        except ImportError as error:
            yield Fact(f"{named} does not load", import_advice(error) or _REINSTALL, problem=True)
        else:
            yield Fact(named)
    for other in filter(_installed, _OTHER_OPENCVS):
        yield Fact(f"{other} is installed too, and shares OpenCV's files", _REINSTALL, problem=True)


def _video() -> Iterator[Fact]:
    import cv2

    from vision.sources.capture import NO_FFMPEG, has_ffmpeg

    registry = cv2.videoio_registry
    for job, backends in (
        ("cameras", registry.getCameraBackends()),
        ("streams", registry.getStreamBackends()),
    ):
        yield Fact(
            f"OpenCV {cv2.__version__}, for {job}: {', '.join(map(registry.getBackendName, backends))}"
        )
    if not has_ffmpeg():
        yield Fact("FFmpeg is missing", NO_FFMPEG, problem=True)


def _cameras() -> Iterator[Fact]:
    from vision.sources import list_cameras
    from vision.sources.live import Unavailable
    from vision.sources.macos import MAC

    try:
        previews = list_cameras()
    except Unavailable as error:
        MAC.listen()
        yield Fact("the system allows no camera", str(error), problem=True)
        return
    for preview in previews:
        if preview.picture is None:
            cause = (preview.trouble or "").replace(preview.label, "this camera")
            advice = f"{cause[:1].upper()}{cause[1:]} If rummycam is running, stop it first."
            yield Fact(f"camera {preview.number} gives no picture", advice, True, preview.label)
        else:
            height, width = preview.picture.shape[:2]
            advice = "" if max(width, height) >= 1280 else "That is small: it must be very near the cards."
            yield Fact(f"camera {preview.number} gives {width} by {height}", advice, subject=preview.label)
    if not previews:
        yield Fact("no camera is plugged in", "Plug one in, or use a phone, photos or taps.")


def _network() -> Iterator[Fact]:
    from webui.network.adapters import networks

    found = networks()
    for network in found:
        kind = ", a VPN" if network.is_vpn else ", a virtual adapter" if network.is_virtual else ""
        advice = "If phones cannot connect, turn the VPN off." if network.is_vpn else ""
        first = ", which phones are given" if network is found[0] else ""
        yield Fact(f"{network.address}{kind}{first}", advice, subject=network.adapter)
    if all(network.is_vpn or network.is_virtual for network in found):
        yield Fact("no home network was found", "Phones and televisions need it on their Wi-Fi.")


def _data(folder: DataFolder) -> Iterator[Fact]:
    path = folder.path.absolute()
    nearest = next(each for each in (path, *path.parents) if each.exists())
    if nearest.is_dir() and os.access(nearest, os.W_OK):
        yield Fact("the folder can be written to", subject=str(path))
    else:
        yield Fact("the folder cannot be written to", "Choose another with --data-dir.", True, str(path))
        if not os.access(nearest, os.X_OK):
            return
    free = shutil.disk_usage(nearest).free
    full = free < LEAST_FREE_BYTES
    yield Fact(f"{free / 1e9:.1f} GB free", "Make room on the disk." if full else "", full)
    backed_up = folder.backup.exists() or folder.older_backups
    offer = "and the page offers the backup" if backed_up else "but there is no backup"
    mend = f"Run rummycam: it saves what it can, {offer}."
    if folder.database_is_lost:
        yield Fact("the database is empty or gone", mend, problem=True)
    elif not folder.database.exists():
        yield Fact("no match has been stored yet")
    else:
        yield _soundness("the database", folder.database, mend, is_in_use=True)
    if folder.backup.exists():
        made = date.fromtimestamp(folder.backup.stat().st_mtime)
        yield _soundness(f"the backup of {made}", folder.backup, "Run rummycam, which makes a new one.")


def _soundness(what: str, path: Path, mend: str, *, is_in_use: bool = False) -> Fact:
    if not path.stat().st_size:
        return Fact(f"{what} is empty", mend, problem=True)
    try:
        with closing(Store(path, read_only=True)) as store:
            store.check()
            notes = store.notes()
    except StoreDamaged:
        return Fact(f"{what} is damaged", mend, problem=True)
    except StoreTooNew:
        return Fact(f"{what} is a newer rummycam's", "Update rummycam.", problem=True)
    except Refusal:
        return Fact(
            f"{what} cannot be opened", "Keep the folder on this computer, and let yourself read it.", True
        )
    if SET_ASIDE in notes and is_in_use:
        advice = "Run rummycam: the page says what was lost, and offers the backup if there is one."
        return Fact(f"{what} replaces a damaged one, and may lack matches", advice, problem=True)
    if is_in_use and (damaged := _damaged_decks(notes)):
        advice = "Run rummycam: Settings names each one. Forget it there, and teach it again."
        return Fact(f"taught decks that are damaged: {damaged}", advice, problem=True)
    return Fact(f"{what} is sound, and takes {path.stat().st_size / 1e6:.1f} MB")


def _damaged_decks(notes: dict[str, bytes]) -> int:
    from webui.storage.decks import count_damaged

    return count_damaged(notes)


def _reader() -> Iterator[Fact]:
    from models.cards.reader import Reader
    from models.runtime import WeightsError
    from vision.simulation.demo import demo_film, demo_match

    hand = demo_match().hands[0].hand
    melds_laid = hand.entries[-1].at_seconds or 0
    picture = next(still for still in demo_film(1) if still.seconds > melds_laid - 1).picture()
    try:
        reader = Reader()
    except WeightsError:
        yield Fact("the nets cannot be loaded", _REINSTALL, problem=True)
        return
    names = {card.name for card in reader.glance(picture)}
    began = time.thread_time()
    reader.glance(picture)
    seconds = time.thread_time() - began
    slow = seconds > SLOWEST_FRAME_SECONDS
    advice = "Plug the laptop in, and turn power saving off. Photos and taps work at any speed."
    yield Fact(f"{1000 * seconds:.0f} ms for a whole frame of 1080p", advice if slow else "", slow)
    melded = {str(card) for card in hand.deal.melded}
    wrong = len(names & melded) < len(melded) / 2
    yield Fact(
        f"{len(names & melded)} of {len(melded)} cards read on a drawn table",
        _REINSTALL if wrong else "",
        wrong,
    )
