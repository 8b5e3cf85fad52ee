// What every page needs, before Streamlit starts.
import "./export.js";
import "./runs.js";

// Plotly takes long to start, so it does that while the server makes the first page.
addEventListener("connected", () => setTimeout(() => import("./chart.js"), 30), { once: true });
