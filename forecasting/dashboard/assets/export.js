// Saves a chart as SVG or PNG. The browser already holds the figure, so the server does nothing.
(() => {
  if (window.loadscopeExports) return;
  window.loadscopeExports = true;

  const WIDTH = 680; // 180 mm at 96 pixels an inch
  const PNG_SCALE = 300 / 96;
  const DASHES = ["solid", "8px,4px", "2px,3px", "9px,3px,2px,3px", "16px,5px", "4px,7px",
    "14px,3px,2px,3px,2px,3px", "1px,6px", "5px,2px", "20px,3px,6px,3px"];
  const SYMBOLS = ["circle", "square", "diamond", "triangle-up", "x", "cross", "triangle-down", "star"];
  const HATCHES = ["", "/", ".", "\\", "x", "-", "|", "+"];
  const AXIS = { gridcolor: "#e4e4e4", linecolor: "#444", showline: true, ticks: "outside",
    zerolinecolor: "#bbb", automargin: true };

  // Grey loses colour, so two colours must not share a dash, a symbol or a hatch.
  function distinct(options) {
    const given = new Map();
    return (colour, wanted) => {
      const look = `${colour} ${wanted}`;
      const taken = [...given.values()];
      if (!given.has(look)) {
        given.set(look, [wanted, ...options].find((option) => !taken.includes(option)) ?? wanted);
      }
      return given.get(look);
    };
  }

  // With no legend, each curve has its own panel or label. The first in the legend keeps its look.
  function forGrey(plot) {
    if (!plot._fullLayout.showlegend) return plot.data;
    const [dash, symbol, hatch] = [DASHES, SYMBOLS, HATCHES].map(distinct);
    const traces = plot.data.map((trace) => ({ ...trace }));
    for (const drawn of plot._fullData.toSorted((a, b) => a.legendrank - b.legendrank)) {
      const { line, marker, mode = "" } = drawn;
      const trace = traces[drawn.index];
      const oneColour = typeof marker?.color === "string";
      if (mode.includes("lines") && line.width && drawn.type !== "scatter3d") {
        const named = drawn.showlegend || drawn.legendgroup;
        if (named) trace.line = { ...trace.line, dash: dash(line.color, line.dash) };
      } else if (mode === "markers" && oneColour && typeof marker.symbol === "string") {
        trace.marker = { ...trace.marker, symbol: symbol(marker.color, marker.symbol) };
      } else if (drawn.type === "bar" && oneColour) {
        const shape = hatch(marker.color, marker.pattern?.shape ?? "");
        trace.marker = { ...trace.marker, pattern: { shape, fillmode: "overlay" } };
      }
    }
    return traces;
  }

  function forPrint(plot, note) {
    const template = { layout: {
      colorway: plot._fullLayout.colorway, xaxis: AXIS, yaxis: AXIS,
      font: { family: "Helvetica, Arial, sans-serif", size: 12, color: "#000" },
    } };
    const layout = { ...structuredClone(plot.layout), template, updatemenus: [], sliders: [],
      paper_bgcolor: "#fff", plot_bgcolor: "#fff" };
    if (note) {
      layout.title = { text: note, font: { size: 10 }, x: 0.99, y: 0.01, xanchor: "right",
        yanchor: "bottom", automargin: true };
    }
    return { data: forGrey(plot), layout };
  }

  document.addEventListener("click", (event) => {
    const button = event.target.closest?.("button[data-format]");
    const plot = button?.closest('[class*="st-key-chart-"]').querySelector(".js-plotly-plot");
    if (!plot) return;
    const { format, filename, note } = button.dataset;
    const scale = format === "png" ? PNG_SCALE : 1;
    const size = { width: WIDTH, height: plot._fullLayout.height, scale };
    window.Plotly.downloadImage(forPrint(plot, note), { format, filename, ...size });
  });
})();
