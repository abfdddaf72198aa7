"""The page and its server. Private: see docs/reference/routes.md for the public routes."""

__all__: list[str] = []
