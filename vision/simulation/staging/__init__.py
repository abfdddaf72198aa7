"""Bots play a match, and it is acted out as a script."""
