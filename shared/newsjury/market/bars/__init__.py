"""Daily bars: their storage in columns, their series, splits and moves."""
