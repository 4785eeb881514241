"""Writes a network as ONNX with 8-bit weights."""

import tempfile
import warnings
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import nn


def export(network: nn.Module, path: Path, rounded: list[str]) -> None:
    """`rounded` names the kinds of operation whose weights are rounded."""
    sample = (torch.ones(1, 7, dtype=torch.int64), torch.ones(1, 3, 7))
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        exact = Path(scratch) / "exact.onnx"
        torch.onnx.export(
            network.eval(),
            sample,
            exact,
            input_names=["ids", "pooling"],
            output_names=["tones", "topics"],
            dynamic_axes={
                "ids": {1: "tokens"},
                "pooling": {1: "rows", 2: "tokens"},
                "tones": {1: "rows"},
            },
            opset_version=17,
            dynamo=False,
        )
        # Seven bits, because processors without VNNI saturate on the eighth.
        quantize_dynamic(
            exact,
            path,
            op_types_to_quantize=rounded,
            weight_type=QuantType.QInt8,
            per_channel=True,
            reduce_range=True,
        )
