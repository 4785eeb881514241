"""State that is kept on a topic: following it, storing it, and fencing a former owner."""
