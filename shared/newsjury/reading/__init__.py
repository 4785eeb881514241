"""What a text says: its companies, tone, topic and signal type."""
