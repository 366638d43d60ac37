"""Taking hand edits along to another layout of the same ground."""
