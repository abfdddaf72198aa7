"""Reading the cards in a picture."""
