"""The company directory and the supply graph."""
