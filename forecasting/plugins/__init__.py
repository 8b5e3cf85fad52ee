"""The contract for methods, learners, decompositions and optimisers, and its checks."""

from forecasting.core.arrays import Array
from forecasting.core.settings import setting
from forecasting.data.view import View
from forecasting.learners.base import PLAIN, Examples, Fitted, Inputs, Learner, Resources
from forecasting.methods.contract import Context, Method, Model
from forecasting.methods.pipeline.decompose import Decomposer
from forecasting.optimizers.base import Arena, Optimizer, Swarm
from forecasting.plugins.checks import check_leaks, check_method

__all__ = [
    "PLAIN", "Arena", "Array", "Context", "Decomposer", "Examples", "Fitted", "Inputs", "Learner",
    "Method", "Model", "Optimizer", "Resources", "Swarm", "View", "check_leaks", "check_method",
    "setting",
]  # fmt: skip
