"""The beam search, which explains the table's events as whole turns."""
