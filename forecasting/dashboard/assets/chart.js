// Draws a figure into the plot that is already there, which keeps its zoom and its hidden traces.
import "./plotly.min.js";
import { INK, readTheme, recolour, template } from "./chart-theme.js";
import { beforeRedraw } from "./sliders.js";

const { Plotly } = window;
const FULL_SCREEN = {
  name: "Full screen",
  icon: { width: 24, height: 24, path: "M2 2h8v3H5v5H2zM22 2v8h-3V5h-5V2zM2 22v-8h3v5h5v3zM22 22h-8v-3h5v-5h3z" },
  click: (plot) => (document.fullscreenElement ? document.exitFullscreen() : plot.requestFullscreen()),
};
const CONFIG = {
  displaylogo: false,
  showSendToCloud: false,
  modeBarButtonsToAdd: [FULL_SCREEN],
  modeBarButtonsToRemove: ["toImage", "zoomIn2d", "zoomOut2d", "autoScale2d", "lasso2d", "select2d",
    "sendChartToCloud"],
};

const charts = new WeakMap();
const registered = new Set(["scatter"]);

// Streamlit calls this at every rerun and change of theme, and calls its result at the end.
export function show({ parentElement, data, setTriggerValue }) {
  const plot = parentElement.querySelector(".live-chart");
  if (!plot) return undefined; // the page has moved on while this script loaded
  if (!charts.has(plot)) charts.set(plot, new Chart(plot));
  const chart = charts.get(plot);
  chart.onClick = (points) => setTriggerValue("click", points);
  chart.want({ json: new TextDecoder().decode(data), theme: readTheme(plot) });
  return () => chart.close();
}

class Chart {
  constructor(plot) {
    this.plot = plot;
    this.wanted = {};
    this.resizing = new ResizeObserver(([{ contentRect: { width, height } }]) => {
      // On the page the figure sets the height, and following that would draw it twice.
      const screenHeight = document.fullscreenElement === plot ? Math.floor(height) : undefined;
      if (width) this.want({ width: Math.floor(width), screenHeight });
    });
    this.resizing.observe(plot);
    this.watching = new IntersectionObserver((seen) => { this.isOnScreen = seen.at(-1).isIntersecting; });
    this.watching.observe(plot);
  }

  // Only the newest wish is drawn, and one that changes nothing costs nothing.
  async want(changes) {
    const same = ([name, value]) => name === "theme"
      ? JSON.stringify(value) === JSON.stringify(this.wanted.theme) : value === this.wanted[name];
    if (Object.entries(changes).every(same)) return;
    this.wanted = { ...this.wanted, ...changes };
    if (this.drawing || !this.wanted.width) return;
    this.drawing = true;
    this.plot.ariaBusy = "true";
    await beforeRedraw(this);
    for (let drawn; drawn !== this.wanted && this.plot.isConnected;) {
      drawn = this.wanted;
      await this.draw(drawn).catch(reportError); // a figure that fails must not hold up the next
    }
    this.drawing = false;
    this.plot.ariaBusy = "false";
  }

  async draw({ json, theme, width, screenHeight }) {
    const { plot } = this;
    const { figure: { data, layout, frames }, alt, subject, clickable } = JSON.parse(json);
    const first = !plot.data;
    const height = screenHeight ?? layout.height ?? plot.clientHeight;
    const uirevision = [subject, layout.uirevision, layout.xaxis?.title?.text, layout.yaxis?.title?.text].join();
    register(data);
    recolour([data, layout, frames], INK, theme.text);
    plot.ink = theme.text;
    Object.assign(layout, { width, height, uirevision, template: template(theme, layout.template) });
    if (layout.showlegend !== false) identify(data);
    if (frames && !first) await Plotly.deleteFrames(plot);
    plot.ariaLabel = alt;
    this.clickable = clickable;
    await Plotly.react(plot, { data, layout, frames, config: CONFIG });
    if (first) plot.on("plotly_click", (event) => this.click(event));
    await leaveEmptyZoom(plot);
  }

  click({ points }) {
    if (this.clickable) this.onClick(points.map(({ x, y, customdata }) => ({ x, y, customdata })));
  }

  close() {
    if (this.plot.isConnected) return; // Streamlit also closes a call that a newer one overtook
    this.resizing.disconnect();
    this.watching.disconnect();
    Plotly.purge(this.plot);
  }
}

// Starts Plotly's kinds of trace in their order, as far as these need. The slow ones come last.
function register(traces) {
  const { unstarted = [] } = Plotly;
  while (unstarted.length && traces.some(({ type = "scatter" }) => !registered.has(type))) {
    const kind = unstarted.shift()();
    Plotly.register(kind);
    registered.add(kind.name);
  }
}

// Plotly knows a trace by its place unless it has a uid, and a new curve would shift the places.
function identify(traces) {
  const seen = new Map();
  for (const trace of traces) {
    const name = Array.from(trace.name ?? "", (letter) => letter.codePointAt(0).toString(36)).join("");
    seen.set(name, (seen.get(name) ?? 0) + 1);
    trace.uid ??= `${name}-${seen.get(name)}`;
  }
}

// A zoom on days that the window has left would show nothing at all.
async function leaveEmptyZoom(plot) {
  const axis = plot._fullLayout?.xaxis;
  if (axis?.type !== "date" || axis.autorange) return;
  const [from, to] = axis.range.map((edge) => axis.r2l(edge));
  const spans = plot._fullData.map((trace) => trace._extremes?.x).filter((span) => span?.min.length);
  if (spans.length && spans.every(({ min, max }) => max[0].val < from || min[0].val > to)) {
    const axes = Object.keys(plot.layout).filter((name) => /^[xy]axis\d*$/.test(name));
    const zoomed = axes.filter((name) => plot.layout[name].autorange === false);
    await Plotly.relayout(plot, Object.fromEntries(zoomed.map((name) => [`${name}.autorange`, true])));
  }
}
