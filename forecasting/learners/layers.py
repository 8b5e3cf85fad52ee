"""The networks' layers. Each maps series (rows, factors, steps) and plain columns to outputs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from forecasting.learners.lstm import last_state

EMBEDDING = 4  # numbers that tell a shared LSTM which factor it is reading
SMALL_WEIGHT = 0.1


@dataclass(frozen=True)
class InputShape:
    factors: int
    steps: int
    plain: int
    outputs: int


def cosine_attention(query: Tensor, keys: Tensor) -> Tensor:
    """a = softmax(q·kᵢ / (|q||kᵢ| + 10⁻⁸)) (Graves et al. 2014), for keys (rows, i, units)."""
    query = query[:, None]
    similarity = (query * keys).sum(-1) / (query.norm(dim=-1) * keys.norm(dim=-1) + 1e-8)
    return similarity.softmax(-1)


class Layers(nn.Module):
    def initialise(self, random: torch.Generator) -> None:
        """torch's usual starting weights, drawn from a generator of our own."""
        for layer in self.children():
            if isinstance(layer, nn.LSTM):
                bound = layer.hidden_size**-0.5
            else:
                bound = layer.get_parameter("weight")[0].numel() ** -0.5
            for weights in layer.parameters():
                nn.init.uniform_(weights, -bound, bound, random)

    def findings(self, series: Tensor, plain: Tensor, names: Sequence[str]) -> dict[str, Any]:
        return {}


class Perceptron(Layers):
    def __init__(self, shape: InputShape, hidden: int, start: Sequence[float]) -> None:
        super().__init__()
        self.inner = nn.Linear(shape.factors * shape.steps + shape.plain, hidden)
        self.outer = nn.Linear(hidden, shape.outputs)
        self.start = start

    def initialise(self, random: torch.Generator) -> None:
        for weights in self.parameters():
            nn.init.uniform_(weights, -SMALL_WEIGHT, SMALL_WEIGHT, random)
        if self.start:
            nn.utils.vector_to_parameters(torch.tensor(self.start), self.parameters())

    def forward(self, series: Tensor, plain: Tensor) -> Tensor:
        return self.outer(self.inner(torch.cat([series.flatten(1), plain], 1)).tanh())


class Recurrent(Layers):
    def __init__(self, shape: InputShape, hidden: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(shape.factors + shape.plain, hidden, batch_first=True)
        self.dense = nn.Linear(hidden + shape.plain, shape.outputs)

    def forward(self, series: Tensor, plain: Tensor) -> Tensor:
        states, _ = self.lstm(_by_step(series, plain))
        return self.dense(torch.cat([states[:, -1], plain], 1))


class ConvolutionalRecurrent(Layers):
    def __init__(self, shape: InputShape, hidden: int, filters: int, *, both_ways: bool) -> None:
        super().__init__()
        self.pool = 2 if both_ways else 1
        self.convolution = nn.Conv1d(shape.factors, filters, min(3, shape.steps))
        self.lstm = nn.LSTM(
            filters + shape.plain, hidden, batch_first=True, bidirectional=both_ways
        )
        self.dense = nn.Linear(hidden * (1 + both_ways) + shape.plain, shape.outputs)

    def forward(self, series: Tensor, plain: Tensor) -> Tensor:
        filtered = self.convolution(series).relu()
        pooled = nn.functional.max_pool1d(filtered, self.pool, ceil_mode=True)
        _, (last, _) = self.lstm(_by_step(pooled, plain))
        return self.dense(torch.cat([*last, plain], 1))


class Attention(Layers):
    """ŷ = dense([Σ aᵢ kᵢ, h]), where h is the state that the query comes from."""

    def __init__(self, shape: InputShape, reads: int, hidden: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(reads + shape.plain, hidden, batch_first=True)
        self.dense = nn.Linear(2 * hidden + shape.plain, shape.outputs)

    def attend(self, series: Tensor, plain: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The weights, the keys and the querying state."""
        raise NotImplementedError

    def forward(self, series: Tensor, plain: Tensor) -> Tensor:
        weights, keys, state = self.attend(series, plain)
        return self.dense(torch.cat([(weights[..., None] * keys).sum(1), state, plain], 1))


class FactorAttention(Attention):
    """A shared LSTM reads each factor. Their last states are the keys, and the load's asks."""

    def __init__(self, shape: InputShape, hidden: int) -> None:
        super().__init__(shape, 1 + EMBEDDING, hidden)
        self.embedding = nn.Linear(EMBEDDING, shape.factors, bias=False)  # a row for each factor
        self.query = nn.Linear(hidden, hidden, bias=False)

    def attend(self, series: Tensor, plain: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        rows, factors, steps = series.shape
        embedding = self.embedding.weight.expand(rows, -1, -1)
        fixed = torch.cat([embedding, plain[:, None].expand(-1, factors, -1)], 2).flatten(0, 1)
        states = last_state(self.lstm, series.reshape(-1, 1, steps), fixed)
        keys = states.contiguous().unflatten(0, (rows, factors))
        return cosine_attention(self.query(keys[:, 0]), keys), keys, keys[:, 0]

    def findings(self, series: Tensor, plain: Tensor, names: Sequence[str]) -> dict[str, Any]:
        weights = self.attend(series, plain)[0].mean(0).tolist()
        return {"attention": dict(zip(names, weights, strict=True))}


class StepAttention(Attention):
    """One LSTM reads all factors. Its states are the keys, and the last one asks."""

    def __init__(self, shape: InputShape, hidden: int) -> None:
        super().__init__(shape, shape.factors, hidden)

    def attend(self, series: Tensor, plain: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        states, _ = self.lstm(_by_step(series, plain))
        return cosine_attention(states[:, -1], states), states, states[:, -1]

    def findings(self, series: Tensor, plain: Tensor, names: Sequence[str]) -> dict[str, Any]:
        return {"attention_by_step": self.attend(series, plain)[0].mean(0).tolist()}


def _by_step(series: Tensor, fixed: Tensor) -> Tensor:
    """(rows, steps, channels), with the fixed columns shown at every step."""
    return torch.cat([series.transpose(1, 2), fixed[:, None].expand(-1, series.shape[2], -1)], 2)
