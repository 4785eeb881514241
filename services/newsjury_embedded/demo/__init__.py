"""The demo: the whole product on an invented market."""
