// Grey loses colour, so two colours must not share a dash, a symbol or a hatch.
const DASHES = ["solid", "8px,4px", "2px,3px", "9px,3px,2px,3px", "16px,5px", "4px,7px",
  "14px,3px,2px,3px,2px,3px", "1px,6px", "5px,2px", "20px,3px,6px,3px"];
const SYMBOLS = ["circle", "square", "diamond", "triangle-up", "x", "cross", "triangle-down", "star"];
const HATCHES = ["", "/", ".", "\\", "x", "-", "|", "+"];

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
export function forGrey(plot) {
  const traces = structuredClone(plot.data);
  for (const trace of traces) Object.assign(trace, trace.meta?.printed);
  if (!plot._fullLayout.showlegend) return traces;
  const [dash, symbol, hatch] = [DASHES, SYMBOLS, HATCHES].map(distinct);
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
