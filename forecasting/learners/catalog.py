"""Every learner. A settings field typed `AnyLearner` offers them all, by kind."""

from typing import Annotated

from pydantic import SerializeAsAny

from forecasting.core.settings import catalog_of
from forecasting.learners.base import Learner
from forecasting.learners.bp import BP
from forecasting.learners.forest import Forest
from forecasting.learners.knn import KNN
from forecasting.learners.lssvr import LSSVR
from forecasting.learners.mkelm import MKELM
from forecasting.learners.networks import CNNLSTM, LSTM, AttentionLSTM, CNNBiLSTM
from forecasting.learners.regressor import Regressor, as_learner
from forecasting.learners.svr import SVR

BUILT_IN: tuple[type[Learner], ...] = (
    MKELM, LSSVR, SVR, KNN, Forest, BP, LSTM, AttentionLSTM, CNNLSTM, CNNBiLSTM,
)  # fmt: skip


def named_learner(name: str, given: object) -> Learner:
    """A plug-in's regressor goes by the name of its entry point."""
    learner = as_learner(given)
    return learner.model_copy(update={"kind": name}) if isinstance(learner, Regressor) else learner


LEARNERS = catalog_of("learner", Learner, BUILT_IN, named_learner)

AnyLearner = Annotated[SerializeAsAny[Learner], LEARNERS]
