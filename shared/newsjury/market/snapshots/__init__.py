"""All market facts in memory, and the view of them from one point in time."""
