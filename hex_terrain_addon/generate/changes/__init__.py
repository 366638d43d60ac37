"""What a change starts from, and what it must keep: the record of the last making, and the user's work."""
