"""Trains and evaluates the tone and topic model. Not part of the installed package."""

import newsjury.reading  # noqa: F401 (switches ONNX Runtime's telemetry off)
