"""The default forecaster's settings, and which members they make."""

from collections.abc import Sequence
from dataclasses import replace

from forecasting.core.errors import SettingError
from forecasting.core.settings import setting
from forecasting.data.dataset import WEATHER_KINDS
from forecasting.data.view import View
from forecasting.methods.auto.additive import Additive
from forecasting.methods.auto.blend import Blend
from forecasting.methods.auto.gap_filling import GapFilling
from forecasting.methods.auto.kernel import DayKernel
from forecasting.methods.auto.layout import WINDOW_DAYS
from forecasting.methods.auto.published import Published
from forecasting.methods.auto.record_weather import RecordWeather
from forecasting.methods.auto.regression import Ridge
from forecasting.methods.contract import Context, Method, Model, Plain, Transferable

KERNEL = "day kernel"


class Auto(Transferable):
    kernel: DayKernel = setting(DayKernel(), "Leads, and says how hard each day is.")
    additive: Additive | None = setting(Additive(), "Joins in where the weather is known ahead.")
    ridge: Ridge = setting(Ridge(), "Carries those two on past the temperatures on record.")
    members: str = setting("", "More members, with commas: methods, or published forecasts.")
    memory: int = setting(
        45,
        "Age at which an error counts half in the members' weights.",
        low=3,
        high=365,
        unit="days",
    )

    def days_needed(self) -> int:
        return max(method.days_needed() for method in (self.kernel, *self._methods().values()))

    def window_days(self) -> int:
        return WINDOW_DAYS

    def missing_extra(self) -> str | None:
        return next(filter(None, (m.missing_extra() for m in self._methods().values())), None)

    def fit(self, view: View, context: Context) -> Model:
        own: dict[str, Method] = {KERNEL: self.kernel}
        if self.additive and any(f.kind in WEATHER_KINDS for f in view.known.values()):
            own["additive"] = self.additive
        methods, members = own | self._added(view), {}
        for k, (name, method) in enumerate(methods.items()):
            lent = context.during(k / len(methods), (k + 1) / len(methods))
            members[name] = method.fit(view, replace(lent, tuned=context.tuned.get(name, {})))
        beyond = RecordWeather(self.ridge, view, tuple(own))
        blend = Blend.of(members, beyond, self.memory, view, context.tuned)
        return GapFilling(blend, view, view)

    def tuned_prior(self, view: View) -> Plain:
        return self.kernel.tuned_prior(view)

    def pooled_prior(self, found: Sequence[Plain]) -> Plain:
        return {KERNEL: self.kernel.pooled_prior(found)}

    def _names(self) -> list[str]:
        return [name.strip() for name in self.members.split(",") if name.strip()]

    def _methods(self) -> dict[str, Method]:
        from forecasting.methods.registry import METHODS  # which lists this method

        return {n.lower(): METHODS[n.lower()].method for n in self._names() if n.lower() in METHODS}

    def _added(self, view: View) -> dict[str, Method]:
        added = self._methods()
        columns = {column.casefold(): column for column in view.published}
        for name in self._names():
            if column := columns.get(name.casefold()):
                added[column] = Published(column=column)
            elif name.lower() not in added:
                raise SettingError(
                    f"The member '{name}' is no method, and no published forecast in the data. "
                    f"Those are: {', '.join(view.published) or 'none'}."
                )
        return added
