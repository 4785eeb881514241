"""Trains and evaluates the tone and topic model. Not part of the installed package."""
