"""Training the net that finds hands and people."""
