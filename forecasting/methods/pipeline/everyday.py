"""Each learner's settings for the pipeline's rows. The classes' own defaults are the papers'."""

from typing import Any

from forecasting.learners.bp import BP
from forecasting.learners.catalog import AnyLearner
from forecasting.learners.forest import Forest
from forecasting.learners.knn import KNN
from forecasting.learners.lssvr import LSSVR
from forecasting.learners.mkelm import MKELM
from forecasting.learners.networks import CNNLSTM, LSTM, AttentionLSTM, CNNBiLSTM
from forecasting.learners.svr import SVR

TRAINING: dict[str, Any] = {
    "training": "adam",
    "epochs": 30,
    "batch": 72,
    "anneal": True,
    "weight_decay": 0.3,
    "loss": "robust",
}
# As accurate as 50 epochs at half the rate, which need more dropout.
RECURRENT: dict[str, Any] = TRAINING | {"learning_rate": 0.02, "dropout": 0.15}

_LEARNERS: tuple[AnyLearner, ...] = (
    MKELM(),
    LSSVR(),
    SVR(epsilon=0.1),
    KNN(neighbours=12),
    Forest(trees=48, leaf_rows=3, most_trees=48, coarse=True),
    BP(hidden=64, reach=0.1, **TRAINING),
    LSTM(**RECURRENT),
    AttentionLSTM(**RECURRENT),
    CNNLSTM(**RECURRENT),
    CNNBiLSTM(**RECURRENT),
)
EVERYDAY: dict[str, AnyLearner] = {learner.kind: learner for learner in _LEARNERS}
