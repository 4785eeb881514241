"""The routes. Each module but `pages` exports a `router`."""
