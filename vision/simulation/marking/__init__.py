"""The tracker's work, laid beside the truth."""
