"""Telling the user what went wrong, in one line."""

import sys

BAD_INPUT = 2
"""The exit status for bad input, as argparse has it."""


class UserError(Exception):
    """Bad input. The message names the cause, and the file if there is one."""


def printable(text: str) -> str:
    """Write any control characters, such as a file's name may hold, as escapes."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def complain(message: str) -> None:
    print(f"rummycam: {printable(message)}", file=sys.stderr)


def import_advice(error: ImportError) -> str | None:
    """What to install so that this import works; None if the cause is not a known one."""
    if any(library in str(error) for library in ("libGL", "libglib", "libgthread", "libxcb")):
        return (
            f"OpenCV needs system libraries that are missing ({str(error).partition(':')[0]}). "
            "On Debian or Ubuntu run: sudo apt install libgl1 libglib2.0-0; "
            "on Fedora: sudo dnf install mesa-libGL glib2"
        )
    if "DLL load failed" in str(error):
        return (
            f"{error} Install the Microsoft Visual C++ Redistributable and, "
            "on an N edition of Windows, the Media Feature Pack"
        )
    return None
