"""Pixels to card readings. Knows no rules. Its modules are private."""

__all__: list[str] = []
