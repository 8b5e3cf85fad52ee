"""`forecasting.study` and `forecasting.methods` are packages, and also the shell's commands."""

import sys
from types import ModuleType
from typing import Any


class CallablePackage(ModuleType):
    """Calling it calls the public function of the same name."""

    @property
    def __wrapped__(self) -> Any:
        """`inspect.signature` and IPython's `?` follow this."""
        root, _, name = self.__name__.rpartition(".")
        return sys.modules[root].__getattr__(name)

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        return self.__wrapped__(*args, **keywords)
