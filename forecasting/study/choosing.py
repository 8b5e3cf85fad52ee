"""The user's choices in a study: its name, bounds, request, methods and scenarios."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from math import isfinite
from typing import Any, Self

from forecasting.core.errors import SettingError
from forecasting.methods.registry import DEFAULT, METHODS, Variant
from forecasting.outlook.request import origin_and_schedule
from forecasting.outlook.scenario import Scenario
from forecasting.study.contents import Contents

LONGEST_NAME = 80


class Choosing(Contents):
    @property
    def variants_by_name(self) -> dict[str, Variant]:
        """Every method as it comes, and the study's own variants."""
        return {name: Variant(name, name) for name in METHODS} | {v.name: v for v in self.variants}

    @property
    def own_variants(self) -> list[Variant]:
        return [variant for variant in self.variants if not variant.is_plain]

    @property
    def missing(self) -> dict[str, str]:
        """Its methods that cannot run here, each with what it lacks. Their results are kept."""
        compared = self.comparison.variants if self.comparison else ()
        return {v.name: why for v in (*self.variants, *compared) if (why := v.missing)}

    def with_name(self, name: str) -> Self:
        name = " ".join(name.split())
        if not 0 < len(name) <= LONGEST_NAME:
            raise SettingError(f"A study needs a name, of up to {LONGEST_NAME} letters.")
        return replace(self, name=name)

    def with_limit(self, limit: float | None) -> Self:
        return replace(self, limit=_checked_load(limit, "limit"))

    def with_floor(self, floor: float | None) -> Self:
        """A load not to fall below. For net load, 0 gives the risk of reverse flow."""
        return replace(self, floor=_checked_load(floor, "floor"))

    def with_limits(self, limits: Mapping[str, float | None]) -> Self:
        """By series. The others keep theirs."""
        named = {self.named(name): limit for name, limit in limits.items()}
        return self.for_each(lambda one: one.with_limit(named.get(one.data.name, one.limit)))

    def with_request(self, changes: Mapping[str, Any]) -> Self:
        request = self.request.changed(changes)
        origin_and_schedule(self.longest, request)  # raises if the data do not allow it
        return replace(self, request=request)

    def with_variants(self, variants: Sequence[Variant]) -> Self:
        """These come first, and take the place of any of the same name."""
        names = {variant.name for variant in variants}
        others = (variant for variant in self.variants if variant.name not in names)
        return replace(self, variants=(*variants, *others))

    def with_method(self, variant: Variant) -> Self:
        """Forecast with this one from now on. The one before is kept if it is the user's own."""
        others = self.variants[1:] if self.variant.is_plain else self.variants
        return replace(self, variants=others).with_variants([variant])

    def with_new_variant(self, variant: Variant) -> Self:
        """One more, under a name that is not in use. The study's own method stays as it is."""
        _check_unused(variant.name, [each.name for each in self.variants], "variant")
        return replace(self, variants=(*(self.variants or [self.variant]), variant))

    def without_variant(self, name: str) -> Self:
        kept = tuple(variant for variant in self.variants if variant.name != name)
        study = replace(self, variants=kept)
        # Another variant must not become the study's method unasked.
        return (
            study.with_variants([Variant(DEFAULT, DEFAULT)]) if name == self.variant.name else study
        )

    def with_scenarios(self, scenarios: Sequence[Scenario]) -> Self:
        """These take the place of any of the same name."""
        by_name = {scenario.name: scenario for scenario in (*self.scenarios, *scenarios)}
        return replace(self, scenarios=tuple(by_name.values()))

    def with_new_scenario(self, scenario: Scenario) -> Self:
        _check_unused(scenario.name, [each.name for each in self.scenarios], "scenario")
        return self.with_scenarios([scenario])

    def with_scenarios_beside(self, scenarios: Sequence[Scenario]) -> Self:
        """Replacing none: one whose name is in use for something else gets a number."""
        study = self
        for scenario in (each for each in scenarios if each not in self.scenarios):
            name = unused_name(scenario.name, [each.name for each in study.scenarios])
            study = study.with_scenarios([scenario.changed({"name": name})])
        return study

    def without_scenario(self, name: str) -> Self:
        return replace(self, scenarios=tuple(s for s in self.scenarios if s.name != name))


def unused_name(name: str, taken: Collection[str]) -> str:
    """The name itself, or else with the first number after it that is free."""
    folded = {each.casefold() for each in taken}
    numbered = (f"{name} {number}" for number in range(2, len(taken) + 2))
    return next(option for option in (name, *numbered) if option.casefold() not in folded)


def _checked_load(load: float | None, name: str) -> float | None:
    if load is not None and not isfinite(load):
        raise SettingError(f"The {name} must be a number, not {load}.")
    return load


def _check_unused(name: str, taken: Collection[str], kind: str) -> None:
    if (free := unused_name(name, taken)) != name:
        raise SettingError(f"There is a {kind} called '{name}' already. Try '{free}'.")
