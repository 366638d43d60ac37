"""What a picture's header says, and what its pixels mean."""
