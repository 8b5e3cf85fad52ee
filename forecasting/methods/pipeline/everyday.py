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
    "epochs": 50,
    "batch": 72,
    "anneal": True,
    "weight_decay": 0.3,
    "loss": "robust",
}

_LEARNERS: tuple[AnyLearner, ...] = (
    MKELM(),
    LSSVR(),
    SVR(epsilon=0.1),
    KNN(neighbours=12),
    Forest(trees=48, leaf_rows=3, most_trees=48, coarse=True),
    BP(hidden=64, reach=0.1, **TRAINING),
    LSTM(dropout=0.25, **TRAINING),
    AttentionLSTM(dropout=0.25, **TRAINING),
    CNNLSTM(dropout=0.25, **TRAINING),
    CNNBiLSTM(dropout=0.25, **TRAINING),
)
EVERYDAY: dict[str, AnyLearner] = {learner.kind: learner for learner in _LEARNERS}
