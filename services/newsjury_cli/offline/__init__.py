"""The pipeline in this process, for the commands that need no servers."""
