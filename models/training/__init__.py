"""Renders scenes, trains the three nets and exports them. Play never imports this. Private."""
