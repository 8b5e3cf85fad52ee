// Makes every slider send while it is dragged.
//
// Streamlit's slider sends on release. So whenever the server is free and the thumb has moved, this
// lets go of the thumb and takes hold of it again. The slider stays Streamlit's own, with its
// keyboard, its labels and its place in the URL, and the real release sends the last position.

import { SLIDER } from "./runs.js";

const RUNNING_JOB = '[class*="st-key-running-"]';
const PATIENCE_MS = 500; // for a rerun that was never seen to start
const BUSY_MOVE_MS = 60; // moving the thumb at every frame would take the time that charts need

const app = document.querySelector('[data-testid="stApp"]');
const running = () => app.dataset.testScriptState !== "notRunning" || document.body.dataset.run;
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

function act(target, type, clientX = drag.pointer.clientX) {
  const { pointerId, pointerType, clientY } = drag.pointer;
  target.dispatchEvent(
    new PointerEvent(type, { pointerId, pointerType, clientX, clientY, bubbles: true }),
  );
}

function send() {
  const thumb = drag?.slider.querySelector("[data-dragging]");
  const position = thumb?.querySelector("input").value;
  if (!thumb || drag.sent.includes(position) || busy()) return;
  act(thumb, "pointerup");
  act(thumb, "pointerdown", middle(thumb) + drag.offset);
  act(thumb, "pointermove");
  drag.sent = [position];
  askedAt = Date.now();
}

function moveThumb() {
  if (drag.shown === drag.pointer) return;
  act(drag.slider, "pointermove");
  drag.shown = drag.pointer;
  drag.movedAt = performance.now();
}

function follow(held) {
  if (drag !== held) return;
  if (!busy() || performance.now() - drag.movedAt > BUSY_MOVE_MS) moveThumb();
  send();
  requestAnimationFrame(() => follow(held));
}

function answered() {
  askedAt = -Infinity;
  send();
}

// In a drag, a chart waits for the next request to leave, so that the server works as it draws.
// One that cannot be seen waits for the release.
export async function beforeRedraw({ isOnScreen = true }) {
  if (drag) await (isOnScreen ? new Promise((resolve) => { setTimeout(resolve, 10); }) : drag.end.promise);
}

function listen(type, handle) {
  window.addEventListener(type, (event) => event.isTrusted && handle(event), true);
}

listen("pointerdown", (pointer) => {
  const slider = pointer.button === 0 && pointer.target.closest?.(SLIDER);
  if (!slider || getComputedStyle(slider).getPropertyValue("--sliders") === "on-release") return;
  const thumb = pointer.target.closest(":has(> * > input)");
  const offset = thumb ? pointer.clientX - middle(thumb) : 0;
  const sent = Array.from(slider.querySelectorAll("input"), (input) => input.value);
  drag?.end.resolve(); // of another finger
  drag = { slider, pointer, offset, sent, shown: pointer, movedAt: 0, end: Promise.withResolvers() };
  follow(drag);
});
listen("pointermove", (pointer) => {
  if (pointer.pointerId !== drag?.pointer.pointerId) return;
  drag.pointer = pointer;
  pointer.stopImmediatePropagation(); // `follow` passes it on
});
for (const type of ["pointerup", "pointercancel"]) {
  listen(type, () => {
    if (drag) moveThumb();
    drag?.end.resolve();
    drag = null;
  });
}

new MutationObserver(answered)
  .observe(document.body, { subtree: true, attributeFilter: ["data-test-script-state", "data-run"] });
