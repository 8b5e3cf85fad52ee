"""The recurrent networks, and the settings that all networks share. torch loads on first fit."""

from abc import abstractmethod
from importlib.util import find_spec
from typing import TYPE_CHECKING, ClassVar, Literal

from forecasting.core.errors import MissingExtraError
from forecasting.core.settings import setting
from forecasting.learners.base import PLAIN, Examples, Fitted, Learner, Resources
from forecasting.optimizers.space import Dimension, Space

if TYPE_CHECKING:
    from forecasting.learners.layers import InputShape, Layers


def missing_torch() -> str | None:
    """The install line, on a machine that was given no torch."""
    if find_spec("torch"):
        return None
    return 'pip install ".[networks]" in the checkout, if torch is made for this machine'


class Network(Learner):
    """The defaults are those of Hu et al."""

    hidden: int = setting(
        50, "Units in the hidden layer.", low=1, high=256, log=True, label="Hidden units"
    )
    epochs: int = setting(100, "Passes over the training rows.", low=1, high=5000, log=True)
    batch: int = setting(
        72, "Rows in each step of training.", low=4, high=4096, log=True, label="Batch size"
    )
    training: Literal["adam", "descent"] = setting("adam", "Adam, or plain gradient descent.")
    learning_rate: float = setting(0.01, "Size of a training step.", low=1e-4, high=0.3, log=True)
    anneal: bool = setting(
        False, "Let the learning rate fall to zero along a cosine.", label="Cosine annealing"
    )
    weight_decay: float = setting(0.0, "How hard weights are pulled to zero.", low=0, high=3)
    dropout: float = setting(0.0, "Share of the inputs hidden in each step.", low=0, high=0.5)
    loss: Literal["squared", "robust"] = setting(
        "squared", "Minimise the squared error, or each row's RMS error, which forgives odd days."
    )

    searched: ClassVar[tuple[str, ...]] = ("hidden", "learning_rate")
    goal: ClassVar[float] = 0.0  # training stops once the loss is below this

    @abstractmethod
    def layers(self, shape: InputShape) -> Layers: ...

    def fit(self, examples: Examples, resources: Resources = PLAIN) -> Fitted:
        if install := missing_torch():
            raise MissingExtraError(f"Neural networks need an extra: {install}")
        from forecasting.learners.training import train

        return train(self, examples, resources)

    def space(self, examples: Examples) -> Space:
        hidden = Dimension("hidden", 8, 64, log=True, integer=True)
        return Space((hidden, Dimension("learning_rate", 1e-3, 0.05, log=True)))


class LSTM(Network):
    """One LSTM over all factors (Hochreiter and Schmidhuber 1997), then a dense layer."""

    kind: Literal["lstm"] = "lstm"

    def layers(self, shape: InputShape) -> Layers:
        from forecasting.learners.layers import Recurrent

        return Recurrent(shape, self.hidden)


class AttentionLSTM(Network):
    """The LSTM with cosine attention of Hu et al."""

    kind: Literal["lstm-attention"] = "lstm-attention"
    attend: Literal["factors", "steps"] = setting(
        "factors",
        "Weigh the factors, each read by a shared LSTM, or the steps of one LSTM.",
        label="Attention over",
    )

    def layers(self, shape: InputShape) -> Layers:
        from forecasting.learners.layers import FactorAttention, StepAttention

        return (FactorAttention if self.attend == "factors" else StepAttention)(shape, self.hidden)


class Convolutional(Network):
    filters: int = setting(32, "Filters in the convolution.", low=1, high=128, log=True)

    both_ways: ClassVar[bool] = False

    def layers(self, shape: InputShape) -> Layers:
        from forecasting.learners.layers import ConvolutionalRecurrent

        return ConvolutionalRecurrent(shape, self.hidden, self.filters, both_ways=self.both_ways)


class CNNLSTM(Convolutional):
    """A convolution three steps wide, ReLU, an LSTM and a dense layer."""

    kind: Literal["cnn-lstm"] = "cnn-lstm"


class CNNBiLSTM(Convolutional):
    """A convolution three steps wide, ReLU, pooling by two, an LSTM each way and a dense layer."""

    kind: Literal["cnn-bilstm"] = "cnn-bilstm"

    both_ways: ClassVar[bool] = True
