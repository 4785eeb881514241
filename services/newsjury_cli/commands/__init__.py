"""The commands.

Every module here is imported for `--help`, so each imports what it needs inside its functions.
"""
