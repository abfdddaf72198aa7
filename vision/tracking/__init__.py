"""From observations to the entries of a hand."""
