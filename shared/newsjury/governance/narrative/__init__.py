"""The two lenses as a card shows them, with their notes in words."""
