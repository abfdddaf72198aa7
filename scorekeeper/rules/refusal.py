"""The error that players are shown."""


class Refusal(ValueError):
    """Something was not done. The message says why, in words fit for the players."""


def quoted(text: str) -> str:
    """What somebody typed, short enough for a message and with nothing that a terminal would obey."""
    return repr(text if len(text) <= 20 else text[:20] + "...")
