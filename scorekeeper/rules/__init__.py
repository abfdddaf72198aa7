"""Cards, melds, a deal and its referee, and the games that score it."""
