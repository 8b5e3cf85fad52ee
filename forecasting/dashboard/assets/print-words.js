// Words in a printed figure: measured in the font that will draw them, and wrapped to fit.
export const FONT = { family: "Arial, Helvetica, sans-serif", size: 12, color: "#000" };
export const LINE = 1.3 * FONT.size;

const ruler = document.createElement("canvas").getContext("2d");

export function measure(text, size = FONT.size) {
  ruler.font = `${size}px ${FONT.family}`;
  return Math.max(...text.split("\n").map((line) => ruler.measureText(line).width));
}

// Plotly's markup as the text that it shows, and any text as markup that shows just that.
export function plain(markup) {
  const lines = String(markup ?? "").replaceAll("<br>", "\n");
  return new DOMParser().parseFromString(lines, "text/html").body.textContent;
}

export function markup(text) {
  return text.replace(/[&<>$]|(?<=%)\{/g, (sign) => `&#${sign.charCodeAt(0)};`).replaceAll("\n", "<br>");
}

// A word is cut only if it is too wide by itself, as a sentence in Chinese may be.
export function wrap(text, room, size) {
  const lines = [""];
  for (const word of text.split(/(?<=\s)/)) {
    for (const piece of measure(word.trim(), size) > room ? [...word] : [word]) {
      if (lines.at(-1) && measure((lines.at(-1) + piece).trim(), size) > room) lines.push("");
      lines[lines.length - 1] += piece.replace("\n", " ");
    }
  }
  return lines.map((line) => line.trim());
}

// Markup that fits already is left as it is.
export function wrapped(text, room, size) {
  return measure(plain(text), size) > room ? markup(wrap(plain(text), room, size).join("\n")) : text;
}
