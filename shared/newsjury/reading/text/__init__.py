"""Text before it has a meaning: markup, words, phrases and boilerplate."""
