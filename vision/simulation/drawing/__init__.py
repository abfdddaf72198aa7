"""What the renderer draws: the deck, the room and its people."""
