"""Units, as written in column names, in rows of units and inside cells."""

import re
import unicodedata

PREFIXES = {"": 1.0, "k": 1e3, "万k": 1e7, "M": 1e6, "G": 1e9}
SPELLINGS = {
    **{f"{p}W{h}".lower(): f"{p}W{h}" for p in PREFIXES for h in ("", "h")},
    "千瓦": "kW", "万千瓦": "万kW", "兆瓦": "MW",
    "千瓦时": "kWh", "万千瓦时": "万kWh", "兆瓦时": "MWh",
    "kilowatts": "kW", "megawatts": "MW", "megawatthours": "MWh", "watts": "W",
    "kva": "kVA", "mva": "MVA",
    "°c": "°C", "degc": "°C", "celsius": "°C", "摄氏度": "°C", "c": "°C",
    "°f": "°F", "degf": "°F", "fahrenheit": "°F", "f": "°F", "kelvin": "K", "k": "K",
    "%": "%", "m/s": "m/s", "km/h": "km/h", "mph": "mph", "mm": "mm", "hpa": "hPa", "w/m2": "W/m²",
}  # fmt: skip
_LONG = "|".join(re.escape(s) for s in sorted(SPELLINGS, key=len, reverse=True) if len(s) > 1)
# One letter is a unit only in brackets, or after a word for temperature: "Zone C" has none.
_IN_NAME = re.compile(
    rf"(?i)(?:(?<![a-z/])|(?=°))({_LONG}|%)(?![a-z])|[(\[]\s*([cfkw])\s*[)\]]"
    r"|(?:(?<=temp)|(?<=ture)|(?<=bulb)|(?<=point)|(?<=max)|(?<=min)|(?<=deg))[ _]?([cfk])$"
    r"|(?<=load|ower)[ _](w)$"
)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text.replace("º", "°"))


def unit_named(text: str) -> str:
    """The usual spelling, if the whole text is a unit."""
    return SPELLINGS.get(re.sub(r"[\s()\[\]·]", "", _plain(text)).lower(), "")


def unit_in(name: str) -> str:
    found = _IN_NAME.search(_plain(name))
    return unit_named(found[found.lastindex or 0]) if found else ""


def without_unit(name: str) -> str:
    return re.sub(r"[(\[]\s*[)\]]", "", _IN_NAME.sub("", _plain(name))).strip(" _/")


def watts(unit: str) -> float | None:
    """The size of a unit of power in W, or of a unit of energy in Wh."""
    found = re.fullmatch(r"(.*?)(?:Wh?|VA)", unit)
    return PREFIXES.get(found[1]) if found else None


def is_energy(unit: str) -> bool:
    return unit.endswith("Wh")


def conversion(unit: str, into: str) -> float:
    """The factor from one unit of power, or of energy, into another. NaN if there is none."""
    size, other = watts(unit), watts(into)
    if size and other and is_energy(unit) == is_energy(into):
        return size / other
    return 1.0 if unit == into else float("nan")
