"""The `rummycam` command: run what was asked, and turn failures into a line and a status."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from rummycam.arguments import parse_arguments
from rummycam.errors import BAD_INPUT, UserError, complain, import_advice

INTERRUPTED, PIPE_CLOSED = 130, 141

# Imported on demand, so that `check` and `--help` do not wait for OpenCV, ONNX Runtime or Flask.
_HANDLERS = {
    "play": ("rummycam.play", "play"),
    "demo": ("rummycam.play", "demo"),
    "read": ("rummycam.read", "read"),
    "check": ("rummycam.check", "check"),
    "score": ("rummycam.score", "score"),
    "replay": ("rummycam.replay", "replay"),
    "inspect": ("rummycam.inspect", "inspect"),
    "doctor": ("rummycam.doctor", "doctor"),
    "export": ("rummycam.matches", "export"),
    "import": ("rummycam.matches", "import_file"),
}


def main(words: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name may not fit the terminal's encoding
    try:
        arguments = parse_arguments(sys.argv[1:] if words is None else words)
        module, function = _HANDLERS[arguments.command]
        status: int = getattr(import_module(module), function)(arguments)
        print(end="", flush=True)
    except UserError as error:
        complain(str(error))
        return BAD_INPUT
    except ImportError as error:
        if not (advice := import_advice(error)):
            raise
        complain(advice)
        return BAD_INPUT
    except MemoryError:
        complain("there is not enough memory for that: close other programs, and try again")
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        _drop_output()
        return PIPE_CLOSED
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error))
        _drop_output()
        return BAD_INPUT
    return status


def _drop_output() -> None:
    """Python flushes standard output as it exits, and would report the same failure again."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
