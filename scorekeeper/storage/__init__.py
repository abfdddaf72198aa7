"""Matches in SQLite and in exported files. `store.Store` is the way in."""
