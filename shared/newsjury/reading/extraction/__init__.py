"""The phrase matcher, which finds events and figures in a text by rule."""
