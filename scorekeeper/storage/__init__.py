"""The parts of `scorekeeper.store`. Private."""
