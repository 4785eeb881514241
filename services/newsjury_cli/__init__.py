"""The newsjury command."""
