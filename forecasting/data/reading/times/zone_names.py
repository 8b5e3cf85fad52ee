"""The clock that a piece of text names, such as "time (UTC+1)" or "Times are Pacific Time"."""

import re

from forecasting.core.errors import SettingError
from forecasting.data.clock import HOUR, offset_named, zone_at, zone_named
from forecasting.data.reading.vocabulary import words

LOCAL_STANDARD = "local standard time"  # the local zone's clock, without its summer time
WITH_SUMMER_TIME = {
    "cet|cest|me[s]?z|central european (summer )?time": "CET",
    "ee[s]?t": "EET",
    "wet": "WET",
    "ept|est edt|(?<!australian )eastern (prevailing )?time": "America/New_York",
    "cpt|cst cdt|(?<!australian )central (prevailing )?time": "America/Chicago",
    "mpt|mst mdt|mountain (prevailing )?time": "America/Denver",
    "ppt|pst pdt|pacific (prevailing )?time": "America/Los_Angeles",
    "gmt bst": "Europe/London",
}


def clock_in(text: str) -> str | None:
    """A zone's name or a fixed offset; None if the text names no clock, or several."""
    for name in re.findall(r"\b[A-Z][a-z]+(?:/[A-Z][A-Za-z_-]+){1,2}", text):
        try:
            zone_named(name)
        except SettingError:
            continue
        return str(name)
    written = re.findall(r"(?:UTC|GMT) ?[-+][\d:]+", text.upper())
    if not written:
        for names, zone in WITH_SUMMER_TIME.items():
            if re.search(rf"\b({names})\b", words(text)):
                return zone
        plain = re.sub(r"\b(ut|universal time)\b", "utc", words(text))
        written = [word for word in plain.upper().split() if len(word) > 1 and word != "WEST"]
    offsets = {offset for word in written if (offset := offset_named(word)) is not None}
    if len(offsets) == 1:
        return zone_at(offsets.pop())
    return LOCAL_STANDARD if re.search(r"\b(lst|local standard time)\b", words(text)) else None


def offset_written(cell: str) -> float | None:
    """Seconds ahead of UTC, from a name, or from a bare number of hours, minutes or seconds."""
    if not re.fullmatch(r"[-+]?(0|[1-9]\d*)(\.\d+)?", cell):
        return offset_named(cell)
    number = float(cell)
    seconds = number * (HOUR if abs(number) <= 14 else 60 if abs(number) <= 840 else 1)
    return seconds if abs(seconds) <= 14 * HOUR and not seconds % 900 else None
