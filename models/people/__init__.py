"""Finding hands and bodies in a picture."""
