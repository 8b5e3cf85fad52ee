"""Results shared by all users: bounded, keyed on whole contents, and computed once."""

import hashlib
import pickle
import threading
from collections import OrderedDict
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from datetime import date, time, timedelta
from functools import partial, wraps
from pathlib import PurePath
from types import FunctionType
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
import pandas as pd
from pydantic import BaseModel

from forecasting.data.dataset import Dataset

MOST_BYTES = 256 * 2**20
MOST_RESULTS = 5000  # a drag leaves one for each step
_PLAIN = (str, int, float, type(None), date, time, timedelta, range, slice, PurePath, np.generic)


class Cache:
    """Drops the least recently used results once they are too many or too large."""

    def __init__(self, most_bytes: int = MOST_BYTES, most_results: int = MOST_RESULTS) -> None:
        self._most_bytes, self._most_results = most_bytes, most_results
        self._results: OrderedDict[str, tuple[Any, int]] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()
        self._computing: WeakValueDictionary[str, Any] = WeakValueDictionary()

    def __getitem__(self, key: str) -> Any:
        with self._lock:
            self._results.move_to_end(key)
            return self._results[key][0]

    def __setitem__(self, key: str, result: Any) -> None:
        size = weigh(result)
        with self._lock:
            self._bytes += size - self._results.pop(key, (None, 0))[1]
            self._results[key] = (result, size)
            while len(self._results) > 1 and (
                self._bytes > self._most_bytes or len(self._results) > self._most_results
            ):
                self._bytes -= self._results.popitem(last=False)[1][1]

    def compute[Result](self, key: str, function: Callable[[], Result]) -> Result:
        """The kept result, or a new one. Whoever asks meanwhile waits for the first."""
        with self._lock:
            turn = self._computing.setdefault(key, threading.Lock())
        with turn:
            try:
                return self[key]
            except KeyError:
                pass
            self[key] = result = function()
            return result


RESULTS = Cache()


def shared[**Arguments, Result](
    function: Callable[Arguments, Result],
) -> Callable[Arguments, Result]:
    """Cache a pure function for all users. Callers get the same object, and must not change it."""

    @wraps(function)
    def cached(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        call = partial(function, *args, **kwargs)
        return RESULTS.compute(fingerprint(call), call)

    return cached


def fingerprint(value: Any) -> str:
    """Equal for equal contents. Unlike `st.cache_data`, it reads all of a large table."""
    return hashlib.sha256(repr(_described(value)).encode()).hexdigest()


def weigh(value: Any) -> int:
    """About how many bytes a value holds. Arrays are counted without being copied."""
    buffers: list[pickle.PickleBuffer] = []
    rest = pickle.dumps(value, protocol=5, buffer_callback=buffers.append)
    return len(rest) + sum(memoryview(buffer).nbytes for buffer in buffers)


def _described(value: Any) -> Any:
    match value:
        case Dataset():
            return "Dataset", value.digest, value.name, value.synthetic
        case _ if isinstance(value, _PLAIN):
            return value
        case bytes():
            return hashlib.sha256(value).digest()
        case np.ndarray() if not value.dtype.hasobject:
            return value.dtype.str, value.shape, _described(value.tobytes())
        case pd.DataFrame():
            rows = pd.util.hash_pandas_object(value).to_numpy()
            return list(value.columns), list(value.dtypes), _described(rows)
        case partial():
            return _described((value.func, value.args, value.keywords))
        case FunctionType():
            code, cells = value.__code__, [cell.cell_contents for cell in value.__closure__ or ()]
            return code.co_filename, code.co_firstlineno, value.__qualname__, _described(cells)
        case Mapping():
            return {key: _described(item) for key, item in value.items()}
        case list() | tuple():
            return [_described(item) for item in value]
        case set() | frozenset():
            return sorted(repr(_described(item)) for item in value)
        case BaseModel():
            return type(value), _described(dict(value))
        case _ if is_dataclass(value) and not isinstance(value, type):
            return type(value), [_described(getattr(value, f.name)) for f in fields(value)]
    return _described(pickle.dumps(value))
