"""The systems of Papers A, B, C and E, and the rivals that they were compared with."""

from typing import Any

from forecasting.methods.contract import Entry
from forecasting.methods.pipeline.everyday import EVERYDAY
from forecasting.methods.pipeline.method import Pipeline


def _preset(learner: str, **parts: Any) -> Pipeline:
    return Pipeline(learner=EVERYDAY[learner]).changed(parts)


MKELM = _preset("mkelm", refit=7).changed(
    {"optimizer": "iabc", "optimizer.population": 12, "budget": 150}
)
BP = _preset("bp", reduce="pca", refit=14)
# Among thousands of weights all worms lie about 0.41 diagonals apart; a far wider sight
# would never narrow enough to matter.
FA_BP = BP.changed({"optimizer": "glowworm", "optimizer.sight": 0.45, "budget": 1500})
RF = _preset("forest")
BA_RF = RF.changed({"optimizer": "bat", "optimizer.population": 10, "budget": 200})
ATTENTION = _preset("lstm-attention")
LSTM = _preset("lstm")

ENTRIES = (
    Entry(
        "idpc-mkelm",
        "Paper A",
        "Density-peak clusters, each with a feature subset and a bee-tuned three-kernel ELM.",
        MKELM.changed({"cluster": "density-peaks", "reduce": "subset"}),
        headline=True,
    ),
    Entry("mkelm", "Paper A", "One bee-tuned three-kernel ELM for all days.", MKELM),
    Entry("cnn-bilstm", "Paper A", "A convolution, then a two-way LSTM.", _preset("cnn-bilstm")),
    Entry(
        "fa-bp",
        "Paper B",
        "A BP network on principal components, started from a glowworm swarm's best weights.",
        FA_BP,
        headline=True,
    ),
    Entry("bp", "Paper B", "A BP network on principal components, started at random.", BP),
    Entry(
        "vmd-ba-rf",
        "Paper C",
        "Variational modes in three groups, each forecast by a bat-tuned random forest.",
        BA_RF.changed({"decompose": "vmd"}),
        headline=True,
    ),
    Entry(
        "vmd-rf",
        "Paper C",
        "Variational modes in three groups, each forecast by an untuned random forest.",
        RF.changed({"decompose": "vmd"}),
    ),
    Entry("ba-rf", "Paper C", "One bat-tuned random forest.", BA_RF),
    Entry("rf", "Paper C", "One untuned random forest.", RF),
    Entry(
        "rfe-lstm-attention",
        "Paper E",
        "Recursive feature elimination, then an LSTM with cosine attention over the factors.",
        ATTENTION.changed({"reduce": "rfe"}),
        headline=True,
    ),
    Entry(
        "rfe-lstm",
        "Paper E",
        "Recursive feature elimination, then an LSTM.",
        LSTM.changed({"reduce": "rfe"}),
    ),
    Entry(
        "lstm-attention", "Paper E", "An LSTM with cosine attention over all factors.", ATTENTION
    ),
    Entry("cnn-lstm", "Paper E", "A convolution, then an LSTM.", _preset("cnn-lstm")),
    Entry("lstm", "Paper E", "One LSTM over all factors.", LSTM),
    Entry("svr", "Paper E", "Support vector regression.", _preset("svr", refit=7)),
    Entry("knn", "Paper E", "The mean change on the most similar days.", _preset("knn", refit=7)),
)
