"""The command line. Its modules are private."""

__all__: list[str] = []
