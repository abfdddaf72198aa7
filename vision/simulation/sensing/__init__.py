"""What a camera and the reader would report of a script, with no pixels drawn."""
