// What every page needs, before Streamlit starts.
import "./export.js";
import "./runs.js";

// Once Streamlit has asked for the first page, the browser would only wait. So it starts these.
function prepare() {
  const { early } = document.querySelector("script[data-early]").dataset;
  for (const path of early.match(/\S+/g) ?? []) import(new URL(path, document.baseURI));
  import("./chart.js");
}

addEventListener("connected", () => setTimeout(prepare, 30), { once: true });
