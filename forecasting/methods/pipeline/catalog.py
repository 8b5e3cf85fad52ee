"""Every decomposition. A settings field typed `AnyDecomposer` offers them all, by kind."""

from typing import Annotated

from pydantic import SerializeAsAny

from forecasting.core.settings import catalog_of
from forecasting.methods.pipeline.decompose import Decomposer, Vmd

DECOMPOSERS = catalog_of("decomposition", Decomposer, [Vmd])

AnyDecomposer = Annotated[SerializeAsAny[Decomposer], DECOMPOSERS]
