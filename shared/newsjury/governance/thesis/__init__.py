"""The case for a long position: its price range, its plan and its five sub-scores."""
