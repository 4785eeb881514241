"""Shrinks the transformer while it learns, by dropping the heads and units that matter least."""

import logging
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from training.batches import Batch
from training.fitting import Trainer
from training.transformer import Layer, Transformer

log = logging.getLogger(__name__)

_SIZES = ((11, 1152), (10, 896), (10, 704), (9, 576), (8, 512), (8, 448))
"""The heads and inner units, of 12 and 1536, through which each layer is pruned."""
_RATE = 1.2e-4


class _Importance:
    """Estimates, to first order, how far the loss would move without each head and unit."""

    def __init__(self, layer: Layer) -> None:
        self._layer = layer
        self._heads = torch.zeros(layer.merge.in_features // layer.head_size)
        self._units = torch.zeros(layer.narrow.in_features)

    def observe(self) -> None:
        self._heads += _effect(self._layer.merge).view(len(self._heads), -1).sum(dim=1).abs()
        self._units += _effect(self._layer.narrow).abs()

    def prune(self, heads: int, units: int) -> None:
        layer = self._layer
        starts = self._heads.topk(heads).indices.sort().values * layer.head_size
        channels = (starts[:, None] + torch.arange(layer.head_size)).flatten()
        _keep(channels, [layer.query, layer.key, layer.value], layer.merge)
        _keep(self._units.topk(units).indices.sort().values, [layer.widen], layer.narrow)


def prune(network: Transformer, batches: Sequence[Batch]) -> None:
    """Trains for one pass over `batches`, pruning to the next size after each part of it."""
    for number, (heads, units) in enumerate(_SIZES):
        layers = [_Importance(layer) for layer in network.layers if isinstance(layer, Layer)]

        def observe(layers: list[_Importance] = layers) -> None:
            for layer in layers:
                layer.observe()

        part = batches[number :: len(_SIZES)]
        loss = Trainer(network, _RATE).fit(part, lambda done: min(done / 0.15, 1.0), observe)
        for layer in layers:
            layer.prune(heads, units)
        log.info("pruned to %d heads and %d units; loss %.3f", heads, units, loss)


def _effect(reader: nn.Linear) -> Tensor:
    assert reader.weight.grad is not None
    return (reader.weight.detach() * reader.weight.grad).sum(dim=0)


def _keep(channels: Tensor, writers: Sequence[nn.Linear], reader: nn.Linear) -> None:
    for writer in writers:
        writer.weight = nn.Parameter(writer.weight.detach()[channels])
        writer.bias = nn.Parameter(writer.bias.detach()[channels])
        writer.out_features = len(channels)
    reader.weight = nn.Parameter(reader.weight.detach()[:, channels].contiguous())
    reader.in_features = len(channels)
