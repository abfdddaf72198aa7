"""The match in play: the players' moves, the camera, and the one writer that takes both."""
