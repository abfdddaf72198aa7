"""Keeping the stored hand in step with the table: resuming, edits, questions, and what may be told."""
