// Hands Streamlit the whole of a slider's run at once.
//
// A run arrives as some eighty messages. Taken as they come, they make Streamlit render the page
// five or six times; taken together, once. A slow run is let through, so that it shows its progress.

export const SLIDER = '[data-testid="stSlider"]';
const LONGEST_HOLD_MS = 400;
// From Streamlit's ForwardMsg.proto: the numbers of three fields, and one way for a run to end.
const [NEW_SESSION, SCRIPT_FINISHED, SESSION_STATUS_CHANGED] = [4, 6, 9];
const FINISHED_EARLY_FOR_RERUN = 2;

window.WebSocket = class extends WebSocket {
  #held = null;
  #timer;
  #finished = false;
  #releasing = false;

  constructor(...options) {
    super(...options);
    this.addEventListener("message", (event) => this.#releasing || this.#hold(event));
    this.addEventListener("open", () => window.dispatchEvent(new Event("connected")));
    this.addEventListener("close", () => this.#release());
  }

  #hold(event) {
    const message = fields(new Uint8Array(event.data));
    if (message.has(NEW_SESSION)) {
      this.#finished = false;
      if (!this.#held && document.activeElement?.closest(SLIDER)) {
        this.#held = [];
        this.#timer = setTimeout(() => this.#release(), LONGEST_HOLD_MS);
        document.body.dataset.run = "held";
      }
    }
    if (!this.#held) return;
    event.stopImmediatePropagation();
    this.#held.push(event.data);
    if (message.has(SCRIPT_FINISHED)) this.#finished = message.get(SCRIPT_FINISHED) !== FINISHED_EARLY_FOR_RERUN;
    if (message.has(SESSION_STATUS_CHANGED) && this.#finished) this.#release();
  }

  #release() {
    clearTimeout(this.#timer);
    this.#releasing = true;
    for (const data of this.#held ?? []) this.dispatchEvent(new MessageEvent("message", { data }));
    this.#releasing = false;
    this.#held = null;
    setTimeout(() => this.#held || delete document.body.dataset.run);
  }
};

// A protocol buffer's outermost fields by number: each one's value, or its length if it has one.
function fields(bytes) {
  const found = new Map();
  let place = 0;
  const varint = () => {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = bytes[place++];
      value += (byte & 127) * scale;
      if (!(byte & 128)) return value;
    }
  };
  while (place < bytes.length) {
    const [tag, value] = [varint(), varint()];
    found.set(tag >> 3, value);
    if ((tag & 7) === 2) place += value;
  }
  return found;
}
