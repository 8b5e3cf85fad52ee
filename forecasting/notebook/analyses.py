"""The results of the analyses, each with its page's figures."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from forecasting.analysis import day_types, modes
from forecasting.analysis.density_peaks import Kernel
from forecasting.analysis.drivers import Drivers
from forecasting.analysis.factors import FactorTable
from forecasting.analysis.pca import Components
from forecasting.analysis.vmd import Decomposition, VmdSettings
from forecasting.core.displayable import Chart, Display, Displayable
from forecasting.data.dataset import Dataset
from forecasting.reports import style
from forecasting.reports.analysis import clusters, pca, ranking, vmd


@dataclass(frozen=True)
class Window:
    data: Dataset
    days: range

    def __str__(self) -> str:
        first, last = self.data.dates[[self.days[0], self.days[-1]]]
        return f"{self.data.name}, {first} to {last}"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SignalModes(Displayable, Decomposition):
    """The modes of a plain series of numbers, which has no clock."""

    index: pd.Index

    def _display(self) -> Display:
        numbers = pd.RangeIndex(1, len(self.modes) + 1, name="Mode")
        columns = {
            "Cycles a step": self.frequencies,
            "Share of variance (%)": 100 * self.shares[:-1],
        }
        title = f"VMD: {len(self.residual):,} values"
        lines = [f"The residual keeps {self.shares[-1]:.1%} of the variance."]
        return Display(
            title, lines, pd.DataFrame(columns, numbers), self._frame, {"modes": self._chart}
        )

    def _frame(self) -> pd.DataFrame:
        columns = {f"mode {number}": mode for number, mode in enumerate(self.modes, 1)}
        return pd.DataFrame(columns | {"residual": self.residual}, self.index)

    def _chart(self) -> style.Shown:
        frame = self._frame()
        count = len(frame.columns)
        figure = style.panels(count, titles=list(frame), height=70 + 85 * count, shared_xaxes=True)
        for row, (name, values) in enumerate(frame.items(), 1):
            line = {"color": style.BLUE, "width": 1.3}
            style.add_curve(figure, frame.index, values, name, line=line, row=row, col=1)
        return figure.update_layout(showlegend=False), ""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LoadModes(SignalModes):
    window: Window
    settings: VmdSettings

    def _display(self) -> Display:
        data, days, groups = self.window.data, self.window.days, self.settings.membership
        signal = modes.window_load(data, days)
        charts: dict[str, Chart] = {
            "modes": partial(vmd.modes_chart, data, days, self, groups),
            "groups": partial(vmd.groups_chart, data, days, self, groups),
            "spectrum": partial(vmd.spectrum_chart, data, signal, self),
        }
        table = vmd.modes_table(data, self, groups)
        return Display(f"VMD: {self.window}", _said(charts["modes"]), table, self._frame, charts)


@dataclass(frozen=True, eq=False, repr=False)
class Clusters(Displayable):
    window: Window
    members: day_types.Members
    groups: day_types.Groups
    kernel: Kernel

    def _display(self) -> Display:
        data, members, groups = self.window.data, self.members, self.groups
        charts: dict[str, Chart] = {
            "shapes": partial(clusters.shapes_chart, data, members, groups),
            "decision": partial(clusters.decision_chart, data, members, groups),
            "calendar": partial(clusters.calendar_chart, data, members, groups),
            "traits": partial(clusters.traits_chart, groups),
            "count": partial(clusters.gamma_chart, groups),
            "cut-off": lambda: clusters.cutoff_chart(
                data, members, groups, day_types.scan_cutoffs(members, self.kernel)
            ),
        }
        table = clusters.clusters_table(members, groups)
        frame = partial(clusters.members_table, members, groups)
        return Display(f"Clusters: {self.window}", _said(charts["shapes"]), table, frame, charts)


@dataclass(frozen=True, eq=False, repr=False)
class PrincipalComponents(Displayable):
    window: Window
    factors: FactorTable
    components: Components
    share: float  # that was asked for

    @property
    def loadings(self) -> pd.DataFrame:
        """A row for each factor, and a column for each component."""
        names = pd.Index(self.factors.names, name="factor")
        return pd.DataFrame(self.components.loadings.T, names, self._names)

    @property
    def _names(self) -> list[str]:
        return [f"PC{number}" for number in range(1, len(self.components.shares) + 1)]

    def _frame(self) -> pd.DataFrame:
        days = self.window.data.timestamps[self.factors.positions].rename("day")
        scores = self.components.transform(self.factors.values)
        return pd.DataFrame(scores, days, self._names[: self.components.kept])

    def _display(self) -> Display:
        table, found = self.factors, self.components
        charts: dict[str, Chart] = {
            "variance": partial(pca.shares_chart, found, self.share),
            "biplot": partial(pca.biplot, self.window.data, table, found),
            "loadings": partial(pca.loadings_chart, table, found),
            "effects": partial(pca.effects_chart, table, found),
            "contributions": partial(pca.contributions_chart, table, found),
        }
        columns = {
            "Component": self._names,
            "Share of variance (%)": 100 * found.shares,
            "Heaviest factor": np.array(table.names)[np.abs(found.loadings).argmax(axis=1)],
        }
        kept = pd.DataFrame(columns).head(found.kept)
        return Display(f"PCA: {self.window}", _said(charts["variance"]), kept, self._frame, charts)


@dataclass(frozen=True, eq=False, repr=False)
class FactorRanking(Displayable):
    window: Window
    drivers: Drivers

    def _display(self) -> Display:
        table, sentence = ranking.ranking_table(self.window.data, self.drivers)
        charts: dict[str, Chart] = {
            "errors": partial(ranking.errors_chart, self.window.data, self.drivers),
            "correlations": partial(ranking.correlations_chart, self.drivers),
        }
        frame = table.assign(RFE=table.RFE != "", Subset=table.Subset != "")
        return Display(f"Ranking: {self.window}", [sentence], table, lambda: frame, charts)


def _said(chart: Chart) -> list[str]:
    """The sentence that the page puts under a figure."""
    return [shown[1]] if (shown := chart()) else []
