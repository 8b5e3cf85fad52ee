"""Settings are declared once; sliders, `--set`, tables and saved studies derive from them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from types import NoneType
from typing import Any, Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.fields import FieldInfo

from forecasting.core.errors import SettingError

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
) -> Any:
    """Declare a field. Numbers take bounds; `log` asks for a logarithmic slider."""
    extra: dict[str, Any] = {"low": low, "high": high, "unit": unit, "log": log}
    return Field(default, description=help, ge=low, le=high, json_schema_extra=extra)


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
    names itself with `kind: Literal["name"] = "name"`, and is chosen by that name.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def controls(self, prefix: str = "") -> Iterator[Control]:
        """Every setting, nested ones under dotted paths, each choice before what it holds."""
        for name, field in self._fields().items():
            value, path, help = getattr(self, name), prefix + name, field.description or ""
            parts = _parts(field)
            if len(parts) > 1:
                yield Control(path, help, _kind(value), tuple(parts))
            if isinstance(value, Settings):
                yield from value.controls(f"{path}.")
            elif not parts:
                literal = get_origin(field.annotation) is Literal
                scale: Any = field.json_schema_extra or {}
                yield Control(path, help, value, get_args(field.annotation) * literal, **scale)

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
        elif parts and isinstance(value, str):
            if value not in parts:
                raise SettingError(f"'{name}' must be one of {', '.join(parts)}, not '{value}'.")
            value = current if value == _kind(current) else parts[value]()
        try:
            return self.model_validate({**dict(self), name: value})
        except ValidationError as error:
            reason = error.errors()[0]["msg"]
            raise SettingError(f"'{name}' cannot be {value}. {reason}.") from None


def _kind(value: object) -> str:
    return NO_PART if value is None else str(getattr(value, "kind", value))


def _parts(field: FieldInfo) -> dict[str, Any]:
    """The Settings classes that a field may hold, by kind; empty for a plain value."""
    parts: dict[str, Any] = {}
    for option in get_args(field.annotation) or (field.annotation,):
        if option is NoneType:
            parts[NO_PART] = NoneType
        elif isinstance(option, type) and issubclass(option, Settings):
            kind = option.model_fields.get("kind")
            parts[kind.default if kind else option.__name__] = option
    return parts if set(parts) != {NO_PART} else {}
