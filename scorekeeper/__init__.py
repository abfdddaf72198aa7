"""The rules, the score and stored matches. Private: see docs/commands.md for the public interface."""

__all__: list[str] = []
