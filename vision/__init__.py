"""Card readings to moves. Private: see docs/commands.md for the public interface."""

__all__: list[str] = []
