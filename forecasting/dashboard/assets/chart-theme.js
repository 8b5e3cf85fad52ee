// The page's theme as a Plotly template, so that a figure needs to say nothing about light or dark.

export const INK = "#1b1f27"; // as in `reports/style.py`

// Changes one colour to another, in place, anywhere in a figure.
export function recolour(part, from, to, isColour = false) {
  if (from === to || part === null || typeof part !== "object" || ArrayBuffer.isView(part)) return;
  for (const [name, value] of Object.entries(part)) {
    const holdsColour = isColour || name.endsWith("color");
    if (holdsColour && value === from) part[name] = to;
    else recolour(value, from, to, holdsColour);
  }
}

export function readTheme(element) {
  const style = getComputedStyle(element);
  const read = (name) => style.getPropertyValue(`--st-${name}`).trim();
  return {
    text: read("text-color"),
    paper: read("background-color"),
    border: read("border-color"),
    accent: read("primary-color"),
    family: read("font"),
  };
}

export function template({ text, paper, border, accent, family }, own = {}) {
  const [faded, grid] = [`${text}c0`, `${text}18`];
  const axis = {
    automargin: true, gridcolor: grid, zerolinecolor: grid, tickcolor: grid,
    ticklabeloverflow: "allow", // the margins make room, and measuring each label is slow
    title: { font: { size: 13 } },
  };
  const layout = {
    ...own.layout,
    font: { color: faded, family, size: 12 },
    paper_bgcolor: paper,
    plot_bgcolor: paper,
    legend: { valign: "top", bgcolor: "rgba(0,0,0,0)", font: { color: text } },
    hoverlabel: { bgcolor: paper, bordercolor: border, font: { color: text, family, size: 12 } },
    modebar: { bgcolor: paper, color: faded, activecolor: accent },
    xaxis: { ...axis, showgrid: false, zeroline: false, ...own.layout?.xaxis },
    yaxis: { ...axis, ...own.layout?.yaxis },
  };
  return { ...own, layout };
}
