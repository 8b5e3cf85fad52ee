// Save a chart at once, or first set its width, title and labels beside a preview.
import { axisLabels } from "./print-figure.js";
import { pngFile, svgFile } from "./print-file.js";

const LONGEST_LABEL = 200;
const TYPING_PAUSE_MS = 250;

const paper = { columns: "2", dpi: "300" }; // one choice for all charts
const wordings = new Map(); // edits last until the page is refreshed, or the chart's own words change

document.head.append(make("link", { rel: "stylesheet", href: new URL("print.css", import.meta.url) }));

function wordingOf(plot, { name, heading }) {
  const fields = [{ name: "Title", text: heading }, ...axisLabels(plot)];
  const key = JSON.stringify([name, fields]);
  if (!wordings.has(key)) wordings.set(key, fields);
  return wordings.get(key);
}

async function fileOf(plot, about, format) {
  const [title, ...labels] = wordingOf(plot, about).map((field) => field.text);
  const [millimetres, width] = JSON.parse(about.widths)[paper.columns];
  const options = { ...paper, millimetres, width, title, labels, note: about.note };
  const svg = await svgFile(plot, options);
  const content = format === "png" ? await pngFile(svg, options) : svg;
  return new File([content], `${about.name}-${millimetres}mm.${format}`, { type: content.type });
}

export async function save(plot, about, format) {
  const file = await fileOf(plot, about, format);
  const link = make("a", { href: URL.createObjectURL(file), download: file.name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function make(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

export function edit(plot, about) {
  const preview = make("img", { alt: "Preview of the figure" });
  let timer;
  let latest;
  const redraw = async () => {
    const mine = (latest = fileOf(plot, about, "svg"));
    const file = await mine;
    if (mine !== latest) return;
    URL.revokeObjectURL(preview.src);
    preview.src = URL.createObjectURL(file);
  };
  const field = (label, control, owner, key) => {
    Object.assign(control, { value: owner[key], ariaLabel: label });
    control.oninput = () => {
      owner[key] = control.value;
      clearTimeout(timer);
      timer = setTimeout(redraw, TYPING_PAUSE_MS);
    };
    return make("label", {}, label, control);
  };
  const menu = (options) => make("select", {}, ...options.map(([value, text]) => new Option(text, value)));
  const button = (text, onclick) => make("button", { onclick }, text);
  const widths = Object.entries(JSON.parse(about.widths))
    .map(([columns, [mm]]) => [columns, `${columns === "1" ? "One column" : "Two columns"}, ${mm} mm`]);

  const controls = make("div", { className: "print-controls" },
    field("Width", menu(widths), paper, "columns"),
    ...wordingOf(plot, about).map((words) =>
      field(words.name, make("input", { maxLength: LONGEST_LABEL }), words, "text")),
    field("Resolution of the PNG", menu([300, 600].map((dpi) => [dpi, `${dpi} dpi`])), paper, "dpi"),
    make("div", {},
      ...["svg", "png"].map((kind) => button(`Save ${kind.toUpperCase()}`, () => save(plot, about, kind))),
      button("Close", () => dialog.close())));
  const dialog = make("dialog", { className: "print-dialog", ariaLabel: "Print this chart" },
    controls, make("div", { className: "print-preview" }, preview));
  dialog.onclose = () => {
    clearTimeout(timer);
    URL.revokeObjectURL(preview.src);
    dialog.remove();
  };
  dialog.onkeydown = (event) => event.stopPropagation(); // Streamlit has shortcuts of one letter
  document.body.appendChild(dialog).showModal();
  return redraw();
}
