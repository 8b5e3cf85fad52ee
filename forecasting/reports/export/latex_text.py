"""Any text as LaTeX that pdflatex can set. Nothing in it is ever read as a command."""

import re
import unicodedata
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple


class Script(NamedTuple):
    """Letters that need a font of their own under pdflatex. XeLaTeX and LuaLaTeX need no help."""

    command: str
    package: str
    definition: str


def _chinese(command: str, font: str) -> Script:
    inside = rf"\ifdefined\CJK\begin{{CJK}}{{UTF8}}{{{font}}}#1\end{{CJK}}\else#1\fi"
    return Script(command, r"\usepackage{CJKutf8}", rf"\def{command}#1{{{inside}}}")


SIMPLIFIED, TRADITIONAL = _chinese(r"\zhs", "gbsn"), _chinese(r"\zht", "bsmi")
CYRILLIC = Script(
    r"\rus",
    r"\usepackage[T2A,T1]{fontenc}",
    r"\def\rus#1{{\ifdefined\Umathcode\else\fontencoding{T2A}\selectfont\fi#1}}",
)
OTHER = Script(r"\uni", "", r"\def\uni#1#2{\ifdefined\Umathcode#2\else{[}U+#1{]}\fi}")
SCRIPTS = (SIMPLIFIED, TRADITIONAL, CYRILLIC, OTHER)

_GREEK = (
    r"\alpha \beta \gamma \delta \epsilon \zeta \eta \theta \iota \kappa \lambda \mu \nu \xi o "
    r"\pi \rho \varsigma \sigma \tau \upsilon \phi \chi \psi \omega A B \Gamma \Delta E Z H \Theta "
    r"I K \Lambda M N \Xi O \Pi P \Sigma T \Upsilon \Phi X \Psi \Omega"
)
_MATHS = dict(
    zip("αβγδεζηθικλμνξοπρςστυφχψωΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ", _GREEK.split(), strict=True)
) | {
    "−": "-", "±": r"\pm", "×": r"\times", "÷": r"\div", "·": r"\cdot", "°": r"^\circ",
    "≤": r"\leq", "≥": r"\geq", "≈": r"\approx", "≠": r"\neq", "∞": r"\infty", "√": r"\surd",
    "→": r"\rightarrow", "←": r"\leftarrow", "↑": r"\uparrow", "↓": r"\downarrow", "∆": r"\Delta",
    "✓": r"\surd", "✔": r"\surd", "✗": r"\times", "✘": r"\times", "•": r"\bullet", "′": "'",
    "⁄": "/", "<": "<", ">": ">", "|": "|", "∑": r"\Sigma",
}  # fmt: skip
_SPELLINGS = (
    {char: rf"\{char}" for char in "&%$#_{}"}
    | {char: f"{{{char}}}" for char in "[]*"}  # they would extend the line break before them
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"`": r"\textasciigrave{}", '"': "''", "“": "``", "”": "''", "‘": "`", "’": "'"}
    | {"–": r"\textendash{}", "—": r"\textemdash{}", "…": r"\dots{}", "\xa0": "~"}
    | {"€": r"\texteuro{}", "£": r"\pounds{}", "¥": r"\textyen{}", "‰": r"\textperthousand{}"}
    | {"§": r"\S{}", "©": r"\textcopyright{}", "®": r"\textregistered{}"}
    | {char: rf"{{\fontencoding{{T1}}\selectfont {char}}}" for char in "ĄąĘęĮįŲųÐðÞþĐđ«»„"}
    | {char: f"${command}$" for char, command in _MATHS.items()}
)
_ACCENTED = re.compile("[À-ĥĨ-ķĹ-ľŁ-ňŌ-ťŨ-žȘ-ț]")  # those that LaTeX composes by itself
_RUSSIAN = re.compile("[Ѐ-џҐґ]")
_NOT_IN_THE_FONTS = "ゝゞヽヾ・"
_SHIFTS = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}


def escape(text: str) -> str:
    text = unicodedata.normalize("NFC", re.sub(r"[^\S\xa0]+", " ", text))
    parts = []
    for command, chars in groupby(text, _command):
        run = "".join(chars)
        if command in _SHIFTS.values():
            run = escape(unicodedata.normalize("NFKC", run))
        parts.append(f"{command}{{{run}}}" if command else "".join(map(_spelt, run)))
    return re.sub("-(?=-)", "-{}", "".join(parts))


def scripts_in(latex: str) -> list[Script]:
    return [script for script in SCRIPTS if f"{script.command}{{" in latex]


def _command(char: str) -> str | None:
    """The command that a run of such characters is wrapped in."""
    if _RUSSIAN.match(char):
        return CYRILLIC.command
    # Full-width forms of plain signs, such as （ and ％, are set as the plain signs.
    if unicodedata.east_asian_width(char) == "W" and char not in _NOT_IN_THE_FONTS:
        for script, repertoire in ((SIMPLIFIED, "gb2312"), (TRADITIONAL, "big5")):
            with suppress(UnicodeEncodeError):
                char.encode(repertoire)
                return script.command
    return _SHIFTS.get(unicodedata.decomposition(char).partition(" ")[0])


def _spelt(char: str) -> str:
    if char in _SPELLINGS:
        return _SPELLINGS[char]
    if unicodedata.category(char) in ("Cc", "Cf", "Cs"):
        return ""
    if char.isascii() or _ACCENTED.match(char):
        return char
    if (plainer := unicodedata.normalize("NFKC", char)) != char:
        return escape(plainer)
    return rf"{OTHER.command}{{{ord(char):04X}}}{{{char}}}"
