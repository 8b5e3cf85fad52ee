// A chart laid out again for paper: black on white, at a column's width, with room for every word.
import { INK, recolour } from "./chart-theme.js";
import { forGrey } from "./print-grey.js";
import { FONT, LINE, markup, measure, plain, wrapped } from "./print-words.js";

const AXIS = { gridcolor: "#e4e4e4", linecolor: "#444", showline: true, ticks: "outside", ticklen: 3,
  zerolinecolor: "#bbb", automargin: true, exponentformat: "power", minexponent: 5,
  minorloglabels: "complete" };
const SMALLEST = 9; // pixels, which print as 6 points
const SPARE_HEIGHT = 600; // for the first drawing, so that the legend takes all that it needs
const FLATTEST = 0.55; // a narrow plot's height, as a share of the figure's width
const TICK_SHARE = 0.38; // of the width, for the names beside a bar chart
const LEGEND_SAMPLE = 70;
const DATE_TICK = 100; // pixels for a label such as "Wed 26 Nov"
const NARROW = 500;
const ABOVE = { orientation: "h", x: 0, y: 1, xanchor: "left", yanchor: "bottom" };

const axesOf = (layout, letter) => Object.keys(layout).filter((key) => key.match(`^${letter}axis\\d*$`));
const isUpright = (note) => note.yref === "paper" && note.textangle === -90;

// The objects whose `text` labels an axis. Panels that share a label share an entry.
function labelsIn({ data, layout }, drawn) {
  const groups = new Map();
  const add = (name, holder) => {
    const key = `${name} ${holder.text ?? ""}`;
    if (!groups.has(key)) groups.set(key, { name, text: plain(holder.text).replaceAll("\n", " "), holders: [] });
    groups.get(key).holders.push(holder);
  };
  const titleOf = (owner, key) => ((owner[key] ??= {}).title ??= {});
  for (const letter of drawn.scene ? "xyz" : "xy") {
    const name = `${letter.toUpperCase()} axis`;
    const [owner, full] = drawn.scene ? [(layout.scene ??= {}), drawn.scene] : [layout, drawn];
    const titles = axesOf(full, letter).filter((key) => full[key].visible && full[key].showticklabels)
      .map((key) => titleOf(owner, key));
    const upright = letter === "y" ? (layout.annotations ?? []).filter(isUpright) : [];
    const named = [...titles, ...upright].filter((title) => title.text);
    for (const holder of named.length ? named : titles.slice(-1)) add(name, holder);
  }
  for (const bar of colourBars(data)) add("Colour bar", bar.title);
  return [...groups.values()];
}

function colourBars(data) {
  return data.map((trace) => trace.colorbar ?? trace.marker?.colorbar).filter((bar) => bar?.title?.text);
}

function copyOf(plot) {
  const data = forGrey(plot);
  for (const trace of data) if (trace.visible === "legendonly") trace.visible = false;
  const figure = { data, layout: structuredClone(plot.layout) };
  recolour(figure, plot.ink, INK);
  return figure;
}

export function axisLabels(plot) {
  return labelsIn(copyOf(plot), plot._fullLayout).map(({ name, text }) => ({ name, text }));
}

// The figure as SVG text, with its height.
export async function printFigure(plot, { columns, width, labels }) {
  const copy = copyOf(plot);
  const diagram = copy.layout.meta?.printed?.[columns];
  const figure = diagram ? fittedDiagram(diagram) : copy;
  const template = { layout: { colorway: plot._fullLayout.colorway, font: FONT, xaxis: AXIS,
    yaxis: { ...AXIS, separatethousands: true } } };
  Object.assign(figure.layout, { template, width, updatemenus: [], sliders: [], autosize: false,
    paper_bgcolor: "#fff", plot_bgcolor: "#fff" });
  if (!diagram) {
    labelsIn(figure, plot._fullLayout).forEach(({ text, holders }, place) => {
      if (labels[place] !== text) for (const holder of holders) holder.text = markup(labels[place]);
    });
    await makeRoom(figure, plot._fullLayout);
  }
  const { height } = figure.layout;
  const svg = await Plotly.toImage(figure, { format: "svg", width, height, imageDataOnly: true });
  return { svg, height };
}

// The boxes were sized for Arial, and the font that stands in for it may be wider.
function fittedDiagram(figure) {
  const { annotations, meta } = figure.layout;
  const shares = meta.rooms.map((room, place) => room / measure(plain(annotations[place].text)));
  for (const note of annotations) note.font.size *= Math.min(1, ...shares);
  return figure;
}

// Wrap what is too long, then set the height that leaves the plot its size under legend and labels.
async function makeRoom({ data, layout }, onScreen) {
  const { width } = layout;
  const upright = axesOf(onScreen, "y").map((key) => onScreen[key]);
  const inRows = upright.length > 1 || upright[0]?.type === "category";
  let plotHeight = Math.min(onScreen._size.h, inRows || onScreen.scene ? Infinity : FLATTEST * width);
  plotHeight = Math.max(plotHeight, ...axesOf(onScreen, "y").map((key) => wrapTicks(layout, key, onScreen[key])));

  for (const key of axesOf(onScreen, "y")) layout[key] = { ...logTicks(onScreen[key]), ...layout[key] };

  layout.legend = { ...layout.legend, font: { size: FONT.size - 1 }, maxheight: 2 * SPARE_HEIGHT,
    ...(width < NARROW && layout.legend?.orientation !== "h" && ABOVE) };
  for (const trace of data) {
    trace.name &&= wrapped(trace.name, width * 0.85 - LEGEND_SAMPLE, FONT.size - 1);
    if (trace.type === "heatmap") delete trace.textfont?.size; // Plotly then fits it to the cells
  }
  for (const key of axesOf(layout, "x")) if (layout[key].tickangle === 0) delete layout[key].tickangle;
  for (const note of layout.annotations ?? []) {
    note.font = { ...note.font, size: width < NARROW && note.xref !== "paper" ? SMALLEST : FONT.size };
  }
  for (const bar of colourBars(data)) bar.title.font = { size: FONT.size };
  const beside = [...axesOf(layout, "y").map((key) => layout[key].title),
    ...colourBars(data).map((bar) => bar.title), ...(layout.annotations ?? []).filter(isUpright)];
  for (const title of beside) if (title?.text) title.text = wrapped(title.text, Math.max(plotHeight, 150));
  for (const key of [...axesOf(layout, "x"), ...axesOf(layout, "y")]) {
    const { title } = layout[key];
    if (title?.text) Object.assign(title, { font: { size: FONT.size }, standoff: 6 });
  }

  const sketch = document.body.appendChild(document.createElement("div"));
  sketch.style.cssText = "position: fixed; left: -10000px; top: 0";
  const draw = async () => {
    const whole = { ...structuredClone(layout), height: plotHeight + SPARE_HEIGHT };
    return (await Plotly.newPlot(sketch, structuredClone(data), whole, { staticPlot: true }))._fullLayout;
  };
  try {
    plotHeight += wrapAcross(layout, await draw());
    const { t, b } = (await draw())._size;
    Object.assign(layout, { height: Math.ceil(plotHeight + t + b), margin: { ...layout.margin, t, b } });
  } finally {
    Plotly.purge(sketch);
    sketch.remove();
  }
}

// Over a decade or two, Plotly would label every digit, and those labels touch.
function logTicks({ type, range, tickmode }) {
  const decades = Math.abs(range[1] - range[0]);
  return type === "log" && tickmode === "auto" && decades >= 1 && decades < 3 ? { dtick: "D2" } : {};
}

// Long names beside a plot. Returns the height that their rows need.
function wrapTicks(layout, key, { type, _categories: names }) {
  if (type !== "category") return 0;
  const ticktext = names.map((name) => wrapped(name, TICK_SHARE * layout.width));
  const lines = Math.max(...ticktext.map((text) => String(text).split("<br>").length));
  if (ticktext.every((text, place) => text === names[place])) return 0;
  layout[key] = { ...layout[key], tickmode: "array", tickvals: names.map((_, place) => place), ticktext };
  return names.length * (lines * LINE + 4);
}

// Axis titles and panel headings, each to its panel's width. Returns the height that this adds.
function wrapAcross(layout, drawn) {
  const across = axesOf(drawn, "x");
  for (const key of across) {
    const title = layout[key]?.title;
    if (title?.text) title.text = wrapped(title.text, drawn[key]._length);
    const nticks = Math.max(Math.floor(drawn[key]._length / DATE_TICK), 3);
    if (drawn[key].type === "date") layout[key] = { nticks, ...layout[key] };
  }
  const room = Math.min(drawn._size.w, ...across.map((key) => drawn[key]._length));
  const headings = (layout.annotations ?? []).filter((note) => note.xref === "paper" && !isUpright(note));
  const widest = Math.max(0, ...headings.map((note) => measure(plain(note.text))));
  const size = Math.max(Math.min(FONT.size, Math.floor(FONT.size * room / widest)), SMALLEST);
  let lines = 1;
  for (const note of headings) {
    Object.assign(note, { text: wrapped(note.text, room, size), font: { ...note.font, size } });
    lines = Math.max(lines, note.text.split("<br>").length);
  }
  const extra = (lines - 1) * 1.3 * size;
  if (extra) spread(layout, drawn, extra);
  return extra && extra * (new Set(headings.map((note) => note.y)).size - 1);
}

// Open the gap above each row of panels by `extra` pixels.
function spread(layout, drawn, extra) {
  const keys = axesOf(drawn, "y");
  const floors = [...new Set(keys.map((key) => drawn[key].domain[0]))];
  const share = extra / (drawn.height - SPARE_HEIGHT);
  const moved = (y) => (y + share * (floors.filter((floor) => floor <= y).length - 1))
    / (1 + share * (floors.length - 1));
  for (const key of keys) layout[key] = { ...layout[key], domain: drawn[key].domain.map(moved) };
  for (const note of layout.annotations) if (note.yref === "paper") note.y = moved(note.y);
  layout.margin = { ...layout.margin, t: (layout.margin?.t ?? 0) + extra };
}
