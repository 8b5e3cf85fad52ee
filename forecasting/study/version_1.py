"""Reading format version 1: a zip of `study.json` and the NumPy arrays that it names."""

import io
import json
import zipfile
import zlib
from dataclasses import replace
from datetime import datetime
from pathlib import Path, PurePath
from typing import Any

import numpy as np

from forecasting.core.errors import DataError
from forecasting.data.clock import is_fixed
from forecasting.data.read_options import ReadOptions
from forecasting.evaluation.plan import Plan
from forecasting.methods.registry import Variant
from forecasting.outlook.request import Request
from forecasting.outlook.scenario import Scenario
from forecasting.outlook.warm_start import basis_of
from forecasting.study.comparison import Comparison
from forecasting.study.entries import DataEntry, Entry, ResultEntry, Stored, WarmStartEntry
from forecasting.study.parts import untrusted
from forecasting.study.store import check_version, damaged
from forecasting.study.study import Study
from forecasting.study.track_record import IssuedForecast

SIGNATURE = b"PK"
MANIFEST = "study.json"
LARGEST = 2**30  # bytes, unpacked


class _Bulletin(Entry):
    method: str
    origin: datetime
    forecast: Stored
    q10: Stored
    q90: Stored


class _Manifest(Entry):
    format: str
    version: int
    data: DataEntry
    options: dict[str, Any]
    variants: tuple[Variant, ...]
    request: Request
    limit: float | None
    scenarios: tuple[Scenario, ...]
    plan: Plan | None
    results: list[ResultEntry]
    bulletins: list[_Bulletin]
    memories: list[WarmStartEntry]


class _Arrays:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive, self._unread = archive, set(archive.namelist())

    def take(self, member: str) -> np.ndarray:
        self._unread.remove(member)
        array = np.load(io.BytesIO(self._archive.read(member)), allow_pickle=False)
        if array.dtype.kind not in "fM":
            raise ValueError(f"{member} holds neither numbers nor times")
        return array


def recognises(file: Path | io.BytesIO) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return MANIFEST in archive.namelist()
    except zipfile.BadZipFile, OSError:
        return False


def migrated(content: bytes, name: str) -> Study:
    """The study whole. It has no name of its own, so it takes its file's."""
    try:
        with untrusted(name), zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST:
                raise DataError(f"{name} unpacks to more than {LARGEST // 2**30} GB.")
            described = json.loads(archive.read(MANIFEST))
            check_version(described["version"], name)
            manifest = _Manifest.model_validate(described, context=_Arrays(archive))
            return _study(manifest, PurePath(name).stem)
    except zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError:
        raise damaged(name) from None


def _study(manifest: _Manifest, name: str) -> Study:
    options = ReadOptions(**manifest.options)
    if options.timezone and is_fixed(options.timezone):  # it may have been guessed from the stamps
        options = options.changed(timezone=None)
    data = replace(manifest.data.restored(), options=options)
    # Neither the time of issue nor the load known then was kept.
    issued = tuple(
        IssuedForecast(
            **dict(bulletin),
            step=data.step,
            load_until=bulletin.origin,
            issued_at=None,
            edit=np.zeros(len(bulletin.forecast)),
            reason="",
        )
        for bulletin in manifest.bulletins
    )
    starts = [memory.restored() for memory in manifest.memories]
    return Study(
        data,
        variants=manifest.variants,
        request=manifest.request,
        limit=manifest.limit,
        scenarios=manifest.scenarios,
        comparison=_comparison(manifest),
        issued=issued,
        warm_starts=tuple(replace(s, basis=basis_of(data, s.origin)) for s in starts),
        name=name,
    )


def _comparison(manifest: _Manifest) -> Comparison | None:
    if manifest.plan is None:
        return None
    results = tuple(result.restored() for result in manifest.results)
    own = {variant.name: variant for variant in manifest.variants}
    variants = tuple(own.get(r.name, Variant(r.name, r.name)) for r in results)
    return Comparison(manifest.plan, variants, results, digest="")
