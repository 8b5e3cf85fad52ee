"""Units, as written in column names, in rows of units and inside cells."""

import re
import unicodedata

PREFIXES = {"": 1.0, "k": 1e3, "万k": 1e7, "M": 1e6, "G": 1e9}
TEMPERATURE_SCALES = ("°C", "°F")  # those that a Dataset keeps
TEMPERATURE_UNITS = (*TEMPERATURE_SCALES, "K")
SPELLINGS = {
    **{f"{p}W{h}".lower(): f"{p}W{h}" for p in PREFIXES for h in ("", "h")},
    "千瓦": "kW", "万千瓦": "万kW", "兆瓦": "MW",
    "千瓦时": "kWh", "万千瓦时": "万kWh", "兆瓦时": "MWh",
    "kilowatts": "kW", "megawatts": "MW", "megawatthours": "MWh", "watts": "W",
    "квт": "kW", "мвт": "MW", "квтч": "kWh", "мвтч": "MWh",
    "kva": "kVA", "mva": "MVA", "kvar": "kvar", "kvarh": "kvarh",
    "°c": "°C", "degc": "°C", "celsius": "°C", "摄氏度": "°C", "c": "°C",
    "deg c": "°C", "degrees c": "°C", "deg f": "°F", "degrees f": "°F", "°k": "K",
    "°f": "°F", "degf": "°F", "fahrenheit": "°F", "f": "°F", "kelvin": "K", "k": "K",
    "%": "%", "m/s": "m/s", "km/h": "km/h", "mph": "mph", "mm": "mm", "hpa": "hPa", "w/m2": "W/m²",
}  # fmt: skip
SCALES = {
    r"(\bin |[(\[]|^)(0[.,]1|1/10)(?![\d.,])(?! ?c?m\b)|\btenths\b|zehntel": 0.1,
    r"(\bin |[(\[]|^)(0[.,]01|1/100)(?![\d.,])|\bhundredths\b": 0.01,
    r"(\bin |[(\[]|^)(1,?000|10\^3) ?[kM]?W|\bthousands? (of )?[kM]?W": 1000.0,
}
_SQUEEZED = {spelling.replace(" ", ""): unit for spelling, unit in SPELLINGS.items()}
_LONG = "|".join(re.escape(s) for s in sorted(SPELLINGS, key=len, reverse=True) if len(s) > 1)
# One letter is a unit only in brackets, or after a word for temperature: "Zone C" has none.
_IN_NAME = re.compile(
    rf"(?i)(?:(?<![a-z/])|(?=°))({_LONG}|%)(?![a-z])|[(\[]\s*([cfkw])\s*[)\]]"
    r"|(?:(?<=temp)|(?<=tmp)|(?<=dwp)|(?<=ture)|(?<=bulb)|(?<=point)|(?<=max)|(?<=min)|(?<=deg))"
    r"[ _]?([cfk])$"
    r"|(?<=load|ower)[ _](w)$"
)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", re.sub(r"[º˚] ?|° ", "°", text))


def unit_named(text: str) -> str:
    """The usual spelling, if the whole text is a unit."""
    return _SQUEEZED.get(re.sub(r"[\s()\[\]·]", "", _plain(text)).lower(), "")


def unit_in(name: str) -> str:
    found = _IN_NAME.search(_plain(name))
    return unit_named(found[found.lastindex or 0]) if found else ""


def scale_in(text: str) -> float:
    """The size of one count, where a name or a legend says "in 0.1 °C" or "thousands of kW"."""
    for pattern, scale in SCALES.items():
        if re.search(pattern, text, re.IGNORECASE):
            return scale
    return 1.0


def without_unit(name: str) -> str:
    return re.sub(r"[(\[]\s*[)\]]", "", _IN_NAME.sub("", _plain(name))).strip(" _/")


def watts(unit: str) -> float | None:
    """The size of a unit of power in W, or of a unit of energy in Wh."""
    found = re.fullmatch(r"(.*?)(?:Wh?|VA)", unit)
    return PREFIXES.get(found[1]) if found else None


def is_energy(unit: str) -> bool:
    return unit.endswith("Wh")


def factor_at(hours: float, unit: str, into: str) -> float | None:
    """As `conversion`, and between power and the energy of a step of so many hours."""
    size, other = watts(unit), watts(into)
    return size / other * hours ** (is_energy(into) - is_energy(unit)) if size and other else None


def conversion(unit: str, into: str) -> float:
    """The factor from one unit of power, or of energy, into another. NaN if there is none."""
    size, other = watts(unit), watts(into)
    if size and other and is_energy(unit) == is_energy(into):
        return size / other
    return 1.0 if unit == into else float("nan")
