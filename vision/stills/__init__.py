"""Single pictures: groups of cards, pictures to show, and the camera check."""
