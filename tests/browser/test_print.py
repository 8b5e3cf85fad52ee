import io
from xml.etree import ElementTree

import pandas as pd
import pytest
from PIL import Image

from forecasting.papers.catalog import PAPERS
from forecasting.papers.diagrams import FLOWS
from forecasting.reports.forecast.diagrams import diagram_chart
from forecasting.reports.style import PRINT_MILLIMETRES, PRINT_PIXELS
from tests.browser.printing import clipped, inside, measured, print_chart
from tests.pdflatex import faults, paper_with

pytestmark = [pytest.mark.browser, pytest.mark.slow]

QUICK = "compare?compare.methods=last-week&compare.methods=yesterday&sample=synthetic"
DIAGRAMS = [*FLOWS.values(), *(each for paper in PAPERS.values() for each in paper.diagrams)]
# A figure through the scripts behind the buttons, without a visit to the page that shows it.
EXPORT = """async ([figure, options]) => {
  const scripts = document.querySelector('script[src$="/page.js"]').src;
  const { svgFile } = await import(new URL("print-file.js", scripts));
  const plot = await Plotly.newPlot(document.createElement("div"), JSON.parse(figure));
  return (await svgFile(plot, { ...options, title: "" })).text();
}"""
TABLES = {
    QUICK: "leaderboard",
    f"{QUICK}&compare.view=Significance": "leads",
    f"{QUICK}&compare.view=Repeats&compare.seeds=2": "seed-summary",
    "ranking": "ranking",
    "vmd?vmd.view=Groups": "modes",
    "data?data.view=Columns": "columns",
}


def test_a_chart_prints_at_a_columns_width_with_the_users_words_and_its_resolution(app):
    app.open(QUICK)
    title = "某市夏季短期电力负荷预测结果与实际负荷的对比分析，以及百分之八十的预测区间 <b>$x$</b>"
    fields = {"Title": title, "X axis": "时间 <i>&amp; $t$ %{x}", "Y axis": "负荷 (MW) " * 12}
    name, svg = print_chart(app, "curves", columns=1, fields=fields)
    assert name == "synthetic-city-compare-curves-88mm.svg"
    assert ElementTree.fromstring(svg).get("width") == "88mm"
    found = measured(app, svg)
    words = "".join(text for text, _ in found["words"]).replace(" ", "")
    assert all(text.replace(" ", "") in words for text in (*fields.values(), "Synthetic data"))
    assert clipped(found) == []
    assert len({(box[1], box[3]) for text, box in found["words"] if text in title}) > 1

    for columns, pixels in ((1, 1039), (2, 2126)):
        _, png = print_chart(app, "curves", columns=columns, kind="PNG")
        Image.open(io.BytesIO(png)).verify()
        picture = Image.open(io.BytesIO(png))
        assert (picture.width, picture.info["dpi"]) == (pixels, pytest.approx((300, 300), abs=0.01))
    assert "时间" in app.download("SVG", "curves").decode()
    assert "时间" not in app.text
    assert not app.errors


def test_every_diagrams_words_lie_inside_their_boxes_at_both_widths(app):
    app.open(QUICK)
    for diagram in DIAGRAMS:
        texts = [box for s in diagram.steps for box in ([s] if isinstance(s, str) else s)]
        for columns, width in PRINT_PIXELS.items():
            size = {"columns": columns, "width": width, "millimetres": PRINT_MILLIMETRES[columns]}
            svg = app.page.evaluate(EXPORT, [diagram_chart(diagram)[0].to_json(), size])
            found = measured(app, svg.encode())
            held = [
                "".join(text for text, box in found["words"] if inside(box, shape))
                for shape in found["shapes"]
            ]
            assert [text.replace(" ", "") for text in held] == [t.replace(" ", "") for t in texts]
            assert all(inside(shape, found["sheet"]) for shape in found["shapes"])
            assert clipped(found) == []


def test_the_pages_tables_compile_and_fit(app, tmp_path):
    tables = []
    for page, key in TABLES.items():
        app.open(page)
        tables.append(app.download("LaTeX", key).decode())
    assert faults(paper_with(tables, tmp_path), tmp_path) == []
    assert faults(tables[0], tmp_path) == []


def test_the_csv_of_a_stack_of_panels_has_names_and_dates(app):
    app.open("vmd")
    table = pd.read_csv(io.BytesIO(app.download("CSV", "modes")))
    assert list(table.columns) == ["series", "Time", "Load (MW)"]
    assert pd.to_datetime(table.Time).dt.year.eq(2014).all()
