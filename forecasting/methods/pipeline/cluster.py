"""A copy of the next stage for each kind of day."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from forecasting.analysis.density_peaks import DensityPeaksSettings, density_peaks
from forecasting.core.arrays import Array, Indices
from forecasting.core.settings import setting
from forecasting.learners.base import Examples, Inputs, squared_distances
from forecasting.methods.contract import Context, Plain
from forecasting.methods.pipeline.relevance import expected_error
from forecasting.methods.pipeline.rows import DAY_OFF_COLUMN, KIND_OF_DAY
from forecasting.methods.pipeline.stage import FittedStage, Scaler, Stage, branches

FEWEST_MEMBERS = 30  # a smaller cluster borrows the nearest rows
DAY_OFF_WEIGHTS = (0.0, 16.0)  # in a distance: nothing, or more than all else together


class DensityPeaks(DensityPeaksSettings):
    kind: Literal["density-peaks"] = "density-peaks"
    smallest: int = setting(
        12,
        "A cluster with fewer members joins its nearest neighbour.",
        low=1,
        high=200,
        label="Minimum cluster size",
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
        scaled = replace(examples, inputs=scaler(examples.inputs))
        peaks = context.tuned.get("peaks") or self._find(scaled, context.seed)
        nearest, remoteness = _placed(scaled.inputs, peaks)
        parts, descriptions = [], []
        for cluster, branch in enumerate(branches(context, "clusters", len(remoteness))):
            learnt_from = self._rows(remoteness[cluster])
            parts.append(self.inner.fit(examples[learnt_from], branch))
            days_off = examples.inputs.plain[nearest == cluster, DAY_OFF_COLUMN]
            descriptions.append({
                "rows": len(learnt_from),
                "members": len(days_off),
                "days_off_share": float(days_off.sum() / max(len(days_off), 1)),
            })  # fmt: skip
        return Clustered(scaler, peaks, tuple(parts), tuple(descriptions))

    def _rows(self, remoteness: Array) -> Indices:
        """What a cluster learns from: its members, and the rows that nearly are."""
        count = max(np.count_nonzero(remoteness <= self.settings.overlap), FEWEST_MEMBERS)
        return np.sort(np.argsort(remoteness, kind="stable")[:count])

    def _find(self, scaled: Examples, seed: int) -> Plain:
        """Regimes may follow the weather or the working week: take the split that explains more."""

        def peaks(weight: float) -> Plain:
            found = density_peaks(_points(scaled.inputs, weight), self.settings, seed=seed)
            centres, cutoff = found.centre_points.tolist(), found.graph.cutoff
            return {"centres": centres, "cutoff": cutoff, "day_off_weight": weight}

        def error(peaks: Plain) -> float:
            nearest, remoteness = _placed(scaled.inputs, peaks)
            members = np.bincount(nearest, minlength=len(remoteness))
            errors = [expected_error(scaled[self._rows(each)]) for each in remoteness]
            return float(members @ errors)

        return min(map(peaks, DAY_OFF_WEIGHTS), key=error)


def _points(inputs: Inputs, day_off_weight: float) -> Array:
    """Density means little in many dimensions, so only what marks the kind of day counts."""
    curves = inputs.series[:, np.isin(inputs.names, KIND_OF_DAY)].reshape(len(inputs), -1)
    return np.column_stack([curves, day_off_weight * inputs.plain[:, DAY_OFF_COLUMN]])


def _placed(scaled: Inputs, peaks: Plain) -> tuple[Indices, Array]:
    """Each row's nearest centre, and how many times as far each centre is: (centres, rows)."""
    points = _points(scaled, peaks["day_off_weight"])
    distances = np.sqrt(squared_distances(np.array(peaks["centres"]), points))
    return distances.argmin(axis=0), distances / (distances.min(axis=0) + 1e-12)


@dataclass(frozen=True, eq=False)
class Clustered(FittedStage):
    scaler: Scaler
    peaks: Plain
    parts: tuple[FittedStage, ...]
    descriptions: tuple[Plain, ...]

    def predict(self, inputs: Inputs) -> Array:
        nearest, _ = _placed(self.scaler(inputs), self.peaks)
        return np.vstack(
            [self.parts[c].predict(inputs[row : row + 1]) for row, c in enumerate(nearest)]
        )

    @property
    def findings(self) -> Plain:
        pairs = zip(self.descriptions, self.parts, strict=True)
        clusters = [{**description, **part.findings} for description, part in pairs]
        return {"cutoff": self.peaks["cutoff"], "clusters": clusters}

    @property
    def tuned(self) -> Plain:
        return {"peaks": self.peaks, "clusters": [part.tuned for part in self.parts]}
