"""A frame becomes an observation: steady it, read what has settled, and judge which cards lie."""
