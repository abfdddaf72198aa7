"""A match: its hands, the log of its changes, and the players' repairs."""
