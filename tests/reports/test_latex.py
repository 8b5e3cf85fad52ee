import re

import numpy as np
import pandas as pd
import pytest

from forecasting.papers.catalog import PAPERS
from forecasting.papers.experiment import run_paper
from forecasting.reports.export.latex import latex
from forecasting.reports.forecast.papers import claims_table, verdicts_table
from tests.made_up import town
from tests.pdflatex import faults, paper_with

RANDOM = np.random.default_rng(0)
PROSE = "The system beats its rivals by 5% in August, when σ ≤ 0.3 and R² ≈ 0.9 at 30 °C. "
NAMES = [
    "最高温度（℃）",
    "電力負載",
    "Нагрузка",
    "Obciążenie",
    "Yük ğİş",
    "기온",
    "🔥",
    "CO₂ µg/m³",
]
TABLES = {
    "claims": pd.DataFrame(
        {"Claim": [PROSE * 2] * 25, "Verdict": "✓ reproduced", "Published": PROSE, "Why": PROSE}
    ),
    "wide": pd.DataFrame(RANDOM.normal(0, 5e4, (5, 24))).add_prefix("peak time error (min) "),
    "long": pd.DataFrame({"Day": pd.date_range("2020", periods=400), "Holiday": "Labour Day"}),
    "scripts": pd.DataFrame([NAMES, NAMES[::-1]], columns=NAMES),
    "long words": pd.DataFrame({"W" * 70: ["feeder_7_" * 20, "负荷预测" * 30], "b": "M" * 90}),
    "markup": pd.DataFrame({"#1 ~^": [r"\input{x} $ & %", "[1]", "*", "}{", "a\n\nb\x00", "^^M"]}),
    "empty": pd.DataFrame(columns=["Day", "Peak"]),
    "gaps": pd.DataFrame({"a": [np.nan, np.inf], "b": [None, True], "c": pd.NaT, "d": [[1], ()]}),
}


def rows(table, **options):
    return re.findall(r"(.*) \\\\", latex(table, **options))


@pytest.mark.slow
@pytest.mark.parametrize("name", TABLES)
def test_a_table_compiles_alone_and_fits_the_page(name, tmp_path):
    source = latex(TABLES[name], title="负荷 & #1\n\\bye", note=PROSE * 3 + "#")
    assert faults(source, tmp_path) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "document",
    [{}, {"options": "12pt"}, {"options": "twocolumn", "packages": "booktabs,graphicx,CJKutf8"}],
)
def test_tables_fit_a_users_own_paper(document, tmp_path):
    tables = [latex(table, bold=[(0, "Verdict")]) for table in TABLES.values()]
    assert faults(paper_with(tables, tmp_path, **document), tmp_path) == []


@pytest.mark.slow
@pytest.mark.parametrize("letter", PAPERS)
def test_every_table_of_a_paper_compiles_and_fits(letter, tmp_path):
    paper = PAPERS[letter]
    data = town({"A": 39, "B": 70, "C": 14, "D": 60, "E": 16}[letter])
    report = run_paper(paper, data, readings=[paper.readings[0].name], seeds=2, quick=True)
    (outcome,) = report.outcomes.values()
    frames = [verdicts_table(report)[0], claims_table(outcome.judgements)[0]]
    tables = [latex(frame) for frame in (*frames, *(table.frame for table in outcome.tables))]
    assert faults(paper_with(tables, tmp_path), tmp_path) == []


@pytest.mark.slow
def test_any_character_compiles(tmp_path):
    codes = [*range(0x600), *range(0x1E00, 0x2800), *range(0x3000, 0x3400), *range(0xFE00, 0xFFFE)]
    codes += RANDOM.integers(0x4E00, 0xA000, 300).tolist()
    table = pd.DataFrame(np.resize([f"a{chr(code)}b" for code in codes], (len(codes) // 4 + 1, 4)))
    source = paper_with([latex(table)], tmp_path, packages="booktabs,graphicx,CJKutf8")
    assert faults(source, tmp_path) == []


@pytest.mark.slow
def test_the_check_sees_a_table_that_is_too_wide_or_has_an_unknown_sign(tmp_path):
    bad = [rf"\begin{{tabular}}{{l}}{text}\end{{tabular}}" for text in ("wide " * 40, "✓")]
    found = " ".join(faults(paper_with(bad, tmp_path), tmp_path))
    assert "Overfull" in found and "Unicode character" in found


def test_no_cell_is_lost_when_a_table_is_cut_into_blocks():
    table = pd.DataFrame(np.arange(10_000, 13_000).reshape(100, 30))
    source = latex(table)
    assert source.count(r"\toprule") > 6
    assert {int(cell) for cell in re.findall(r"\b1\d{4}\b", source)} == set(table.to_numpy().flat)


def test_sentences_run_under_their_row():
    source = latex(pd.DataFrame({"Claim": ["a", "b"], "x": 1, "y": 2, "Why": [PROSE, None]}))
    assert "{@{}lrr@{}}" in source
    assert re.findall(r"^a &|^b &|Why: The system", source, re.MULTILINE) == [
        "a &",
        "Why: The system",
        "b &",
    ]


def test_users_text_stays_text():
    table = pd.DataFrame({"a_b %": [r"\x{y} & z", "[1]"]})
    assert rows(table) == [r"a\_b \%", r"\textbackslash{}x\{y\} \& z", "{[}1{]}"]


def test_numbers_stand_on_the_right_and_keep_their_figures():
    table = pd.DataFrame(
        {"Run": ["a", "b"], "MAE": [12.345, np.nan], "Cost": [1.6e-7, 2], "Peak": ["-5 ± 1", "n/a"]}
    )
    assert "{@{}lrrr@{}}" in latex(table)
    assert rows(table, bold=[(0, "MAE")])[1:] == [
        r"a & \textbf{\boldmath 12.3} & 1.60$\times$10\textsuperscript{$-$7} & $-$5$\pm$1",
        r"b & \textendash{} & 2.00 & n/a",
    ]
