"""How much room text takes, where the font is not at hand: in a diagram's box or a LaTeX column."""

import re
from unicodedata import east_asian_width

_NARROW, _WIDE = frozenset(" ijlftr.,:;'!|()[]-"), frozenset("mwMW%@&")
_AFTER_A_SPACE = re.compile(r"(?<= )")


def width(text: str) -> float:
    """In ems, and on the generous side for Computer Modern and Helvetica."""
    return sum(map(_advance, text))


def wrap(text: str, ems: float) -> list[str]:
    """Lines no wider than `ems`. A word is cut only if it is wider than that by itself."""
    lines = [""]
    for word in _AFTER_A_SPACE.split(" ".join(text.split())):
        for piece in word if width(word.rstrip()) > ems else [word]:
            if lines[-1] and width(lines[-1] + piece.rstrip()) > ems:
                lines.append("")
            lines[-1] += piece
    return [line.strip() for line in lines]


def _advance(char: str) -> float:
    if char in _NARROW:
        return 0.375
    if char in _WIDE or east_asian_width(char) in "WF":
        return 1.0
    return 0.5625 if char.isascii() and (char.islower() or char.isdigit()) else 0.8125
