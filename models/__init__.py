"""Pixels to card readings. Knows no rules. Private: see docs/commands.md for the public interface."""

__all__: list[str] = []
