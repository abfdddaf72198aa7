"""Setting a camera up: the camera check, mirrors and light."""
