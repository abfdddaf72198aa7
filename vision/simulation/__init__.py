"""Bots at a table, seen as rendered frames or as noisy observations. Private."""

__all__: list[str] = []
