// Makes every slider send while it is dragged.
//
// Streamlit's slider sends on release. So whenever the server is free and the thumb has moved, this
// lets go of the thumb and takes hold of it again. The slider stays Streamlit's own, with its
// keyboard, its labels and its place in the URL, and the real release sends the last position.

const SLIDER = '[data-testid="stSlider"]';
const RUNNING_JOB = '[class*="st-key-running-"]';
const PATIENCE_MS = 1000; // for a rerun that was never seen to start

const app = document.querySelector('[data-testid="stApp"]');
const running = () => app.dataset.testScriptState !== "notRunning";
const middle = (element) => {
  const { left, width } = element.getBoundingClientRect();
  return left + width / 2;
};

let drag = null;
let askedAt = -Infinity;

// One request at a time: the steps that a busy server would queue are never sent.
function busy() {
  return running() || Date.now() - askedAt < PATIENCE_MS || document.querySelector(RUNNING_JOB);
}

function send() {
  const thumb = drag?.slider.querySelector("[data-dragging]");
  const position = thumb?.querySelector("input").value;
  if (!thumb || drag.sent.includes(position) || busy()) return;
  const { pointerId, pointerType, clientX, clientY } = drag.pointer;
  const act = (type, x) => thumb.dispatchEvent(
    new PointerEvent(type, { pointerId, pointerType, clientX: x, clientY, bubbles: true }),
  );
  act("pointerup", clientX);
  act("pointerdown", middle(thumb) + drag.offset);
  act("pointermove", clientX);
  drag.sent = [position];
  askedAt = Date.now();
}

function follow(held) {
  if (drag !== held) return;
  send();
  requestAnimationFrame(() => follow(held));
}

function listen(type, handle) {
  window.addEventListener(type, (event) => event.isTrusted && handle(event), true);
}

listen("pointerdown", (pointer) => {
  const slider = pointer.target.closest?.(SLIDER);
  if (!slider || getComputedStyle(slider).getPropertyValue("--sliders") === "on-release") return;
  const thumb = pointer.target.closest(":has(> * > input)");
  const offset = thumb ? pointer.clientX - middle(thumb) : 0;
  const sent = Array.from(slider.querySelectorAll("input"), (input) => input.value);
  drag = { slider, pointer, offset, sent };
  follow(drag);
});
listen("pointermove", (pointer) => {
  if (pointer.pointerId === drag?.pointer.pointerId) drag.pointer = pointer;
});
for (const type of ["pointerup", "pointercancel"]) listen(type, () => { drag = null; });

new MutationObserver(() => {
  askedAt = -Infinity;
  send();
}).observe(app, { attributeFilter: ["data-test-script-state"] });
