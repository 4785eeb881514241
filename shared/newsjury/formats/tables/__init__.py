"""Tables with typed columns, whatever file they came from."""
