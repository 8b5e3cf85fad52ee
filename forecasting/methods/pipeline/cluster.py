"""A copy of the next stage for each kind of day."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from forecasting.analysis.density_peaks import DensityPeaksSettings, density_peaks
from forecasting.core.arrays import Array
from forecasting.core.settings import setting
from forecasting.learners.base import Examples, Inputs, squared_distances
from forecasting.methods.contract import Context, Plain
from forecasting.methods.pipeline.rows import KIND_OF_DAY
from forecasting.methods.pipeline.stage import FittedStage, Scaler, Stage, branches

FEWEST_MEMBERS = 30  # a smaller cluster borrows the nearest rows


class DensityPeaks(DensityPeaksSettings):
    kind: Literal["density-peaks"] = "density-peaks"
    smallest: int = setting(
        12, "A cluster with fewer members joins its nearest neighbour.", low=1, high=200
    )
    overlap: float = setting(
        1.5,
        "A cluster also learns from rows up to this many times as far as their nearest centre.",
        low=1,
        high=3,
    )

    def wrap(self, inner: Stage) -> Stage:
        return Cluster(self, inner)


@dataclass(frozen=True)
class Cluster:
    settings: DensityPeaks
    inner: Stage

    def fit(self, examples: Examples, context: Context) -> FittedStage:
        scaler = Scaler.fit(examples.inputs)
        points = _points(scaler(examples.inputs))
        peaks = context.tuned.get("peaks") or self._find(points, context.seed)
        centres = np.array(peaks["centres"])
        distances = np.sqrt(squared_distances(centres, points))
        parts, sizes = [], []
        for remoteness, branch in zip(
            distances / (distances.min(axis=0) + 1e-12),
            branches(context, "clusters", len(centres)),
            strict=True,
        ):
            rows = max(np.count_nonzero(remoteness <= self.settings.overlap), FEWEST_MEMBERS)
            members = np.sort(np.argsort(remoteness, kind="stable")[:rows])
            parts.append(self.inner.fit(examples[members], branch))
            sizes.append(len(members))
        return Clustered(scaler, peaks, tuple(parts), tuple(sizes))

    def _find(self, points: Array, seed: int) -> Plain:
        found = density_peaks(points, self.settings, seed=seed)
        return {"centres": found.centre_points.tolist(), "cutoff": found.graph.cutoff}


def _points(inputs: Inputs) -> Array:
    """Density means little in many dimensions, so only what marks the kind of day counts."""
    return inputs.series[:, np.isin(inputs.names, KIND_OF_DAY)].reshape(len(inputs), -1)


@dataclass(frozen=True, eq=False)
class Clustered(FittedStage):
    scaler: Scaler
    peaks: Plain
    parts: tuple[FittedStage, ...]
    sizes: tuple[int, ...]

    def predict(self, inputs: Inputs) -> Array:
        centres = np.array(self.peaks["centres"])
        nearest = squared_distances(_points(self.scaler(inputs)), centres).argmin(axis=1)
        return np.vstack(
            [self.parts[c].predict(inputs[row : row + 1]) for row, c in enumerate(nearest)]
        )

    @property
    def findings(self) -> Plain:
        pairs = zip(self.sizes, self.parts, strict=True)
        clusters = [{"rows": size, **part.findings} for size, part in pairs]
        return {"cutoff": self.peaks["cutoff"], "clusters": clusters}

    @property
    def tuned(self) -> Plain:
        return {"peaks": self.peaks, "clusters": [part.tuned for part in self.parts]}
