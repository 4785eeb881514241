"""The two networks. Both take token ids and a pooling matrix, and read all targets in one pass.

A target's tone scores are the text's scores plus a correction, so that texts labelled as a
whole also teach the tone toward a company.
"""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional

from newsjury.reading.model_files import TONES
from newsjury.reading.model_inputs import MAX_TOKENS

HEADS = 12
"""In each layer of both base models, before pruning."""
_OFFSET_SCALE = 3.0
"""A word is seen seldom, so its offset must learn faster than the shared weights."""


def _with_corrections(text: Tensor, corrections: Tensor) -> Tensor:
    return torch.cat([text, text + corrections[:, 1:]], dim=1)


class FastNetwork(nn.Module):
    """A bidirectional LSTM over the base model's word embeddings, for tone and topic."""

    def __init__(
        self, embeddings: Tensor, topics: int, width: int = 128, hidden: int = 128
    ) -> None:
        super().__init__()
        self.embed: nn.Module = _AdaptedEmbedding(embeddings, width)
        self.lstm = nn.LSTM(width, hidden, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(0.25)
        self.query = nn.Linear(2 * hidden, 2 * hidden)
        self.text_tone = nn.Linear(2 * hidden, len(TONES))
        self.target_tone = nn.Sequential(
            nn.Linear(4 * hidden, hidden), nn.ReLU(), nn.Linear(hidden, len(TONES))
        )
        self.topic = nn.Linear(2 * hidden + 2 * width, topics)

    def forward(self, ids: Tensor, pooling: Tensor) -> tuple[Tensor, Tensor]:
        words = self.embed(ids)
        states, _ = self.lstm(words)
        strongest = self.dropout(states.amax(dim=1))
        targets = pooling @ states
        context = (self.query(targets) @ states.transpose(1, 2)).softmax(dim=-1) @ states
        corrections = self.target_tone(self.dropout(torch.cat([targets, context], dim=-1)))
        tones = _with_corrections(self.text_tone(strongest).unsqueeze(1), corrections)
        gist = torch.cat([strongest, words.mean(dim=1), words.amax(dim=1)], dim=-1)
        return tones, self.topic(gist)

    def fold_embeddings(self) -> None:
        """Replaces the embedding layers with the one table that they amount to."""
        assert isinstance(self.embed, _AdaptedEmbedding)
        table = self.eval().embed(torch.arange(self.embed.base.num_embeddings))
        self.embed = _frozen(table.detach())


class _AdaptedEmbedding(nn.Module):
    """A learnt projection moves every word, even unseen ones; an offset moves the seen ones."""

    def __init__(self, embeddings: Tensor, width: int) -> None:
        super().__init__()
        centred = embeddings - embeddings.mean(dim=0)
        self.base = _frozen(centred / centred.std())
        self.project = nn.Linear(embeddings.shape[1], width)
        self.offset = nn.Embedding(len(embeddings), width, sparse=True)
        nn.init.zeros_(self.offset.weight)

    def forward(self, ids: Tensor) -> Tensor:
        base = self.base(ids)
        if self.training:
            # One mask for the words and one for the features: far cheaper than one per element.
            base = base * functional.dropout(torch.ones_like(base[:, :1]), 0.15)
        words: Tensor = self.project(base) + _OFFSET_SCALE * self.offset(ids)
        if self.training:
            words = words * functional.dropout(torch.ones_like(words[..., :1]), 0.08)
            words = words * functional.dropout(torch.ones_like(words[:, :1]), 0.15)
        return words


class Layer(nn.Module):
    """One BERT layer, whose attention heads and inner units can be pruned."""

    def __init__(self, weights: Mapping[str, Tensor], prefix: str) -> None:
        super().__init__()
        self.query = _linear(weights, f"{prefix}.attention.self.query")
        self.key = _linear(weights, f"{prefix}.attention.self.key")
        self.value = _linear(weights, f"{prefix}.attention.self.value")
        self.merge = _linear(weights, f"{prefix}.attention.output.dense")
        self.first_norm = _norm(weights, f"{prefix}.attention.output.LayerNorm")
        self.widen = _linear(weights, f"{prefix}.intermediate.dense")
        self.narrow = _linear(weights, f"{prefix}.output.dense")
        self.second_norm = _norm(weights, f"{prefix}.output.LayerNorm")
        self.dropout = nn.Dropout(0.05)

    @property
    def head_size(self) -> int:
        return self.merge.out_features // HEADS

    def forward(self, readers: Tensor, tokens: Tensor) -> Tensor:
        query = self._heads(self.query(readers))
        key, value = self._heads(self.key(tokens)), self._heads(self.value(tokens))
        attention = (query @ key.transpose(2, 3) * self.head_size**-0.5).softmax(dim=-1)
        read = (attention @ value).transpose(1, 2).flatten(2)
        states = self.first_norm(readers + self.dropout(self.merge(read)))
        inner = functional.gelu(self.widen(states))
        result: Tensor = self.second_norm(states + self.dropout(self.narrow(inner)))
        return result

    def _heads(self, states: Tensor) -> Tensor:
        heads = self.merge.in_features // self.head_size
        return states.reshape(states.shape[0], -1, heads, self.head_size).transpose(1, 2)


class CarefulNetwork(nn.Module):
    """A transformer, whose last layer runs only for the text as a whole and for each target."""

    def __init__(self, weights: Mapping[str, Tensor], topics: int, depth: int = 6) -> None:
        super().__init__()
        self.embed = _frozen(weights["embeddings.word_embeddings.weight"])
        positions = weights["embeddings.position_embeddings.weight"][:MAX_TOKENS]
        segment = weights["embeddings.token_type_embeddings.weight"][0]
        self.positions = nn.Parameter(positions + segment)
        self.norm = _norm(weights, "embeddings.LayerNorm")
        self.layers = nn.ModuleList(Layer(weights, f"encoder.layer.{i}") for i in range(depth))
        self.text_tone = nn.Linear(self.embed.embedding_dim, len(TONES))
        self.target_tone = nn.Linear(self.embed.embedding_dim, len(TONES))
        self.topic = nn.Linear(self.embed.embedding_dim, topics)

    def forward(self, ids: Tensor, pooling: Tensor) -> tuple[Tensor, Tensor]:
        states = self.norm(self.embed(ids) + self.positions[: ids.shape[1]])
        *early, last = self.layers
        for layer in early:
            states = layer(states, states)
        read = last(pooling @ states, states)
        tones = _with_corrections(self.text_tone(read[:, :1]), self.target_tone(read))
        return tones, self.topic(read[:, 0])


def _frozen(table: Tensor) -> nn.Embedding:
    return nn.Embedding(table.shape[0], table.shape[1], _weight=table, _freeze=True)


def _linear(weights: Mapping[str, Tensor], name: str) -> nn.Linear:
    outputs, inputs = weights[f"{name}.weight"].shape
    layer = nn.Linear(inputs, outputs)
    layer.load_state_dict({part: weights[f"{name}.{part}"] for part in ("weight", "bias")})
    return layer


def _norm(weights: Mapping[str, Tensor], name: str) -> nn.LayerNorm:
    layer = nn.LayerNorm(len(weights[f"{name}.weight"]), eps=1e-12)
    layer.load_state_dict({part: weights[f"{name}.{part}"] for part in ("weight", "bias")})
    return layer
