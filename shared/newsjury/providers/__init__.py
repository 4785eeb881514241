"""What all calls to outside services share, and web search."""
