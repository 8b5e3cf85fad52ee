"""The one training loop for all networks. It leaves torch's global seed and threads as found."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from math import ceil, cos, pi
from typing import Any

import torch
from torch import Tensor
from torch.optim.adam import adam

from forecasting.core.arrays import Array
from forecasting.learners.base import Examples, Fitted, Inputs, Resources
from forecasting.learners.layers import InputShape, Layers
from forecasting.learners.networks import Network

STEEPEST = 10.0  # plain descent clips gradients to this norm, so that it cannot diverge


@dataclass(frozen=True, eq=False)
class TrainedNetwork(Fitted):
    layers: Layers
    found: Mapping[str, Any]

    def predict(self, inputs: Inputs) -> Array:
        with _one_thread():
            return self.layers(*_tensors(inputs)).double().numpy()

    @property
    def findings(self) -> Mapping[str, Any]:
        return self.found


def train(network: Network, examples: Examples, resources: Resources) -> TrainedNetwork:
    random = torch.Generator().manual_seed(resources.seed)
    series, plain = _tensors(examples.inputs)
    targets = torch.tensor(examples.targets, dtype=torch.float32)
    shape = InputShape(series.shape[1], series.shape[2], plain.shape[1], targets.shape[1])
    layers = _build(network, shape, random)
    step, losses = _stepper(network, list(layers.parameters())), []
    with _one_thread():
        for epoch in range(network.epochs):
            resources.progress(epoch / network.epochs, "Training the network")
            cooling = (1 + cos(pi * epoch / network.epochs)) / 2 if network.anneal else 1
            order, total = torch.randperm(len(targets), generator=random), 0.0
            for rows in order.tensor_split(ceil(len(order) / network.batch)):
                shown = (_dropped(part[rows], network.dropout, random) for part in (series, plain))
                squared = (layers(*shown) - targets[rows]).square().mean(1)
                loss = (squared if network.loss == "squared" else (squared + 1e-4).sqrt()).mean()
                step(loss, network.learning_rate * cooling)
                total += loss.item() * len(rows)
            losses.append(total / len(targets))
            if losses[-1] < network.goal:
                break
        found = layers.requires_grad_(False).findings(series, plain, examples.inputs.names)
    return TrainedNetwork(layers, {"training_loss": losses, **found})


def _build(network: Network, shape: InputShape, random: torch.Generator) -> Layers:
    with torch.device("meta"):  # where torch's own initialisers draw nothing from the global seed
        layers = network.layers(shape)
    blank = {name: torch.empty(weights.shape) for name, weights in layers.state_dict().items()}
    layers.load_state_dict(blank, assign=True)
    layers.initialise(random)
    return layers


def _stepper(network: Network, weights: list[Any]) -> Callable[[Tensor, float], None]:
    """Adam as a function: torch's optimiser classes spend a second importing its compiler."""
    means, squares = ([torch.zeros_like(w) for w in weights] for _ in range(2))
    counts = [torch.zeros(()) for _ in weights]

    def step(loss: Tensor, rate: float) -> None:
        gradients = [g.contiguous() for g in torch.autograd.grad(loss, weights)]
        with torch.no_grad():
            if network.training == "adam":
                adam(
                    weights, gradients, means, squares, [], counts, fused=True, lr=rate,
                    weight_decay=network.weight_decay, decoupled_weight_decay=True,
                    beta1=0.9, beta2=0.999, eps=1e-8, amsgrad=False, maximize=False,
                )  # fmt: skip
                return
            steepness = max(float(torch.nn.utils.get_total_norm(gradients)) / STEEPEST, 1)
            for weight, gradient in zip(weights, gradients, strict=True):
                weight -= rate * (gradient / steepness + network.weight_decay * weight)

    return step


def _dropped(values: Tensor, share: float, random: torch.Generator) -> Tensor:
    return values * (torch.rand(values.shape, generator=random) >= share) / (1 - share)


def _tensors(inputs: Inputs) -> tuple[Tensor, Tensor]:
    series, plain = (torch.tensor(a, dtype=torch.float32) for a in (inputs.series, inputs.plain))
    return series, plain


@contextmanager
def _one_thread() -> Iterator[None]:
    """Small networks gain nothing from threads, and their results then repeat on any machine."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
