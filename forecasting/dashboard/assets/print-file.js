// A printed figure as a file that knows its size on paper.
import { printFigure } from "./print-figure.js";
import { FONT, LINE, wrap } from "./print-words.js";

const SVG = "http://www.w3.org/2000/svg";
const EDGE = 2; // pixels around the outermost word
const [TITLE_SIZE, NOTE_SIZE] = [13, 10];
const PNG_HEADER = 33; // bytes up to the end of the IHDR chunk

function element(name, attributes, ...children) {
  const made = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  made.append(...children);
  return made;
}

// The title above and the note below, on a sheet that takes in any word that overhangs the figure.
export async function svgFile(plot, { title, note, millimetres, ...options }) {
  const { svg, height } = await printFigure(plot, options);
  const { width } = options;
  const figure = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  const words = (text, x, y, size, anchor) => element("text",
    { x, y, "font-size": size, "font-family": FONT.family, "text-anchor": anchor }, text);
  const heading = title.trim() ? wrap(title, width - 4 * EDGE, TITLE_SIZE).reverse() : [];
  const paper = element("rect", { fill: "#fff" });
  const sheet = element("svg", { width, height }, paper, ...figure.children,
    ...heading.map((line, up) => words(line, width / 2, -6 - up * (LINE + 2), TITLE_SIZE, "middle")).reverse(),
    ...(note ? [words(note, width - 2 * EDGE, height + NOTE_SIZE, NOTE_SIZE, "end")] : []));

  const [left, top, right, bottom] = extent(sheet, width, height);
  const size = { width: right - left, height: bottom - top };
  for (const [key, value] of Object.entries({ x: left, y: top, ...size })) paper.setAttribute(key, value);
  sheet.setAttribute("viewBox", `${left} ${top} ${size.width} ${size.height}`);
  sheet.setAttribute("width", `${millimetres}mm`);
  sheet.setAttribute("height", `${(millimetres * size.height / size.width).toFixed(2)}mm`);
  return new Blob([new XMLSerializer().serializeToString(sheet)], { type: "image/svg+xml" });
}

function extent(sheet, width, height) {
  const stage = document.body.appendChild(document.createElement("div"));
  stage.style.cssText = "position: fixed; left: 0; top: 0; opacity: 0; pointer-events: none; line-height: 0";
  stage.attachShadow({ mode: "open" }).append(sheet); // out of reach of the page's styles
  const boxes = [...sheet.querySelectorAll("text")].filter((text) => !text.closest("[clip-path]"))
    .map((text) => text.getBoundingClientRect()).filter((box) => box.width);
  stage.remove();
  const least = (side) => Math.floor(Math.min(0, ...boxes.map((box) => box[side] - EDGE)));
  const most = (side, start) => Math.ceil(Math.max(start, ...boxes.map((box) => box[side] + EDGE)));
  return [least("left"), least("top"), most("right", width), most("bottom", height)];
}

export async function pngFile(svg, { millimetres, dpi }) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  await image.decode();
  const width = Math.round(millimetres / 25.4 * dpi);
  const canvas = new OffscreenCanvas(width, Math.round(width * image.height / image.width));
  const pen = canvas.getContext("2d");
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  const png = await canvas.convertToBlob();
  return new Blob([png.slice(0, PNG_HEADER), resolution(dpi), png.slice(PNG_HEADER)], { type: png.type });
}

// A canvas writes no resolution. This is the PNG standard's pHYs chunk, in pixels a metre.
function resolution(dpi) {
  const bytes = new Uint8Array(21);
  const chunk = new DataView(bytes.buffer);
  chunk.setUint32(0, 9);
  bytes.set(new TextEncoder().encode("pHYs"), 4);
  for (const place of [8, 12]) chunk.setUint32(place, Math.round(dpi / 0.0254));
  bytes[16] = 1;
  let crc = ~0;
  for (const byte of bytes.subarray(4, 17)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit += 1) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  chunk.setUint32(17, ~crc);
  return bytes;
}
