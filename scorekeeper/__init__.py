"""The rules, the score and stored matches. Its modules are private."""

__all__: list[str] = []
