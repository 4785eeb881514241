"""Model-labelled events in real headlines."""
