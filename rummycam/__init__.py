"""The command line. Its modules are private: see docs/commands.md for the public interface."""

__all__: list[str] = []
