"""Settings are declared once; sliders, `--set`, tables and saved studies derive from them."""

from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from importlib.metadata import EntryPoint
from types import NoneType
from typing import Any, Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.fields import FieldInfo

from forecasting.core.catalog import Catalog
from forecasting.core.errors import SettingError, UnknownNameError

Value = bool | int | float | str
NO_PART = "none"


def setting(
    default: Any,
    help: str,
    *,
    low: float | None = None,
    high: float | None = None,
    unit: str = "",
    log: bool = False,
    label: str | None = None,
) -> Any:
    """Declare a field. Numbers take bounds; `log` asks for a logarithmic slider.

    A page shows the `label`, or else the field's name.
    """
    extra: dict[str, Any] = {"low": low, "high": high, "unit": unit, "log": log}
    return Field(default, title=label, description=help, ge=low, le=high, json_schema_extra=extra)


@dataclass(frozen=True)
class Control:
    """One setting, described well enough to draw a widget or a row of a table."""

    path: str
    help: str
    value: Value
    choices: tuple[Value, ...] = ()
    low: float | None = None
    high: float | None = None
    unit: str = ""
    log: bool = False
    label: str | None = None

    @property
    def allowed(self) -> str:
        """The values it takes, in words."""
        if self.choices:
            return ", ".join(map(str, self.choices))
        if self.low is None or self.high is None:
            return "true, false" if isinstance(self.value, bool) else "text"
        return f"{self.low:g} to {self.high:g} {self.unit}".rstrip()


class Settings(BaseModel):
    """A frozen, hashable group of settings.

    A field may hold another Settings. Where it may hold one of several (or None), each
    names itself with `kind: Literal["name"] = "name"`, and is chosen by that name. A type that
    is annotated with a Catalog offers everything in it, plug-ins included.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def controls(self, prefix: str = "") -> Iterator[Control]:
        """Every setting, nested ones under dotted paths, each choice before what it holds."""
        for name, field in self._fields().items():
            value, path, help = getattr(self, name), prefix + name, field.description or ""
            parts = _parts(field)
            if parts is not None and len(parts) > 1:
                kinds = dict.fromkeys([*parts, _kind(value)])  # one given from Python has no entry
                yield Control(path, help, _kind(value), tuple(kinds), label=field.title)
            if isinstance(value, Settings):
                yield from value.controls(f"{path}.")
            elif parts is None:
                literal = get_origin(field.annotation) is Literal
                scale: Any = field.json_schema_extra or {}
                choices = get_args(field.annotation) * literal
                yield Control(path, help, value, choices, label=field.title, **scale)

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """A copy with new values at dotted paths. Values may be text, as typed in a shell."""
        settings = self
        # A choice of part comes first, since it decides which deeper paths exist.
        for path in sorted(changes, key=lambda path: path.count(".")):
            settings = settings._with(path.replace("-", "_"), changes[path])
        return settings

    def changes_from(self, base: Self) -> dict[str, Value]:
        """The fewest changes that turn `base` into these settings."""
        changes: dict[str, Value] = {}
        current = {control.path: control.value for control in base.controls()}
        # Choices come first, since one may be what lets another setting be changed.
        for control in sorted(self.controls(), key=lambda control: not control.choices):
            if current.get(control.path) != control.value:
                changes[control.path] = control.value
                current = {c.path: c.value for c in base.changed(changes).controls()}
        return changes

    @classmethod
    def _fields(cls) -> dict[str, FieldInfo]:
        return {name: field for name, field in cls.model_fields.items() if name != "kind"}

    def _with(self, path: str, value: Any) -> Self:
        name, _, rest = path.partition(".")
        fields = self._fields()
        if name not in fields:
            raise SettingError(f"There is no setting '{name}'. Try: {', '.join(fields) or 'none'}.")
        current, parts = getattr(self, name), _parts(fields[name])
        if rest:
            if not isinstance(current, Settings):
                raise SettingError(f"'{name}' is {_kind(current)} here, so it has no '{rest}'.")
            value = current._with(rest, value)
        elif parts is not None and isinstance(value, str):
            if value != _kind(current) and value not in parts:
                raise _no_such_part(name, value, parts)
            value = current if value == _kind(current) else parts[value]()
        try:
            return self.model_validate({**dict(self), name: value})
        except ValidationError as error:
            reason = error.errors()[0]["msg"]
            raise SettingError(f"'{name}' cannot be {value}. {reason}.") from None


def _kind(value: object) -> str:
    return NO_PART if value is None else str(getattr(value, "kind", value))


def _parts(field: FieldInfo) -> ChainMap[str, Any] | None:
    """What makes each part that a field may hold, by kind; None for a plain value.

    Looking up a built-in part imports no plug-in.
    """
    options = get_args(field.annotation) or (field.annotation,)
    marks = [*field.metadata, *(m for each in options for m in getattr(each, "__metadata__", ()))]
    catalogs: list[Any] = [mark for mark in marks if isinstance(mark, Catalog)]
    named = {
        _kind_of_class(option): option
        for option in options
        if not catalogs and isinstance(option, type) and issubclass(option, Settings)
    }
    if not (named or catalogs):
        return None
    # A ChainMap lists its last map first.
    return ChainMap({NO_PART: NoneType} if NoneType in options else {}, *catalogs, named)


def _kind_of_class(part: type[Settings]) -> str:
    kind = part.model_fields.get("kind")
    return str(kind.default) if kind else part.__name__


def _no_such_part(name: str, value: str, parts: ChainMap[str, Any]) -> SettingError:
    message = f"'{name}' must be one of {', '.join(parts)}, not '{value}'."
    for catalog in (each for each in parts.maps if isinstance(each, Catalog)):
        lack = catalog.why_missing(value)
        return UnknownNameError(f"{message} {lack}", lack)
    return SettingError(message)


def catalog_of[Part: Settings](
    noun: str,
    base: type[Part] | Any,
    built_in: Iterable[type[Part]],
    otherwise: Callable[[str, Any], Part] | None = None,
) -> Catalog[Callable[[], Part]]:
    """Subclasses of `base` by kind. `otherwise` makes a part of what else a plug-in may give."""

    def adopt(point: EntryPoint, given: Any) -> Callable[[], Part]:
        part = given() if isinstance(given, type) else given
        part = otherwise(point.name, part) if otherwise else part
        if not isinstance(part, base):
            raise TypeError(f"it must inherit from {base.__name__}")
        if _kind(part) != point.name:
            raise TypeError(f'it must declare kind: Literal["{point.name}"] = "{point.name}"')
        return lambda: part

    return Catalog(noun, {_kind_of_class(part): part for part in built_in}, adopt)
