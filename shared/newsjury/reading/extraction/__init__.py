"""The phrase matcher: the extractor that finds events by tables of phrases."""
