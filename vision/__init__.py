"""Card readings to moves. Its modules are private."""

__all__: list[str] = []
