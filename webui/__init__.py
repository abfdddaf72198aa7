"""The page and its server. Private: see docs/routes.md for the public routes."""

__all__: list[str] = []
