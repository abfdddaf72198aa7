"""State to JSON, as the page draws it."""
