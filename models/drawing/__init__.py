"""Draws cards and arms from nothing, for training scenes and the demo. Private."""
