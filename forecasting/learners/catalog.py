"""Every learner. A settings field typed `AnyLearner` offers them all, by kind."""

from forecasting.learners.bp import BP
from forecasting.learners.forest import Forest
from forecasting.learners.knn import KNN
from forecasting.learners.lssvr import LSSVR
from forecasting.learners.mkelm import MKELM
from forecasting.learners.networks import CNNLSTM, LSTM, AttentionLSTM, CNNBiLSTM
from forecasting.learners.svr import SVR

AnyLearner = MKELM | LSSVR | SVR | KNN | Forest | BP | LSTM | AttentionLSTM | CNNLSTM | CNNBiLSTM
