"""Save a chart for print as a user would, and measure the words in the file."""

from pathlib import Path

WIDTHS = {1: "One column, 88 mm", 2: "Two columns, 180 mm"}
# Rectangles as [left, top, right, bottom], of the sheet, the words and a diagram's boxes.
MEASURE = """() => {
  const box = (node) => {
    const { left, top, right, bottom } = node.getBoundingClientRect();
    return [left, top, right, bottom];
  };
  const words = [...document.querySelectorAll("text")].filter((text) => text.textContent.trim());
  return {
    sheet: box(document.querySelector("svg")),
    words: words.map((text) => [text.textContent, box(text)]),
    shapes: [...document.querySelectorAll(".shapelayer path")]
      .filter((path) => Number(path.style.fillOpacity)).map(box),
  };
}"""


def print_chart(app, key, *, columns=2, kind="SVG", fields=None):
    """The name and the content of the file that the Print dialog saves."""
    app.control(f"downloads-{key}").get_by_role("button", name="Print…").click()
    dialog = app.page.get_by_role("dialog", name="Print this chart")
    dialog.get_by_label("Width").select_option(label=WIDTHS[columns])
    for label, text in (fields or {}).items():
        dialog.get_by_label(label, exact=True).first.fill(text)
    with app.page.expect_download() as download:
        dialog.get_by_role("button", name=f"Save {kind}").click()
    dialog.get_by_role("button", name="Close").click()
    return download.value.suggested_filename, Path(download.value.path()).read_bytes()


def measured(app, svg):
    page = app.page.context.new_page()
    page.set_content(svg.decode())
    found = page.evaluate(MEASURE)
    page.close()
    return found


def inside(inner, outer):
    return all(inner[n] >= outer[n] - 0.5 and inner[n + 2] <= outer[n + 2] + 0.5 for n in (0, 1))


def clipped(found):
    return [text for text, box in found["words"] if not inside(box, found["sheet"])]
