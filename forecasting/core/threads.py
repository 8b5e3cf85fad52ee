"""What the numerical libraries need of threads."""

import sys
import threading
from contextlib import AbstractContextManager
from functools import lru_cache

from threadpoolctl import ThreadpoolController

# scikit-learn's modules import each other, so two threads that import them at once can deadlock.
# A plug-in may import it too, and may ask for another plug-in meanwhile.
IMPORTING = threading.RLock()


def one_thread() -> AbstractContextManager[object]:
    """So that results repeat on any machine and any back end."""
    return _libraries(len(sys.modules)).limit(limits=1)


@lru_cache(maxsize=1)
def _libraries(modules: int) -> ThreadpoolController:
    """Finding them takes longer than a prediction, and only an import brings more."""
    return ThreadpoolController()
