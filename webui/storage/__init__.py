"""What outlasts the evening: matches, backups, pictures, settings and taught decks."""
