"""The error that players are shown."""


class Refusal(ValueError):
    """Something was not done. The message says why, in words fit for the players."""
