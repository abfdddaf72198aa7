"""The parts of `scorekeeper.storage.store`. Private."""
