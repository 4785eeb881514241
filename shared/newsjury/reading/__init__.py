"""What a text says: its companies, tone, topic and signal type."""

import os

# ONNX Runtime otherwise stores a device id and reports its use to its maker. It reads this
# variable when it is imported, so it is set here, ahead of the module that does.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
