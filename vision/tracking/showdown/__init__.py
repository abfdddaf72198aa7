"""The count: which cards the losers were left with, from the table as it lies at the end."""
