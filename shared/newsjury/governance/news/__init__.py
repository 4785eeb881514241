"""What the news agents' results say of the story as a whole."""
