"""Renders scenes, trains the nets on them and exports the nets. Play never imports this package."""
