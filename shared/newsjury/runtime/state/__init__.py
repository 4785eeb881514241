"""State that is kept on a topic."""
