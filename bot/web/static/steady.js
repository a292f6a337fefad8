// Nothing moves under the pointer or the focus, and a button that has just appeared, changed or moved takes no press.
import { anchors, focused, held, pointer, types, underPointer } from "./aim.js";
import { say } from "./toast.js";

const SETTLE_MS = 1000;
const main = document.getElementById("main");
const settling = new Map(); // for each such button, when it takes presses again
let arrived = null; // a button that came to lie under the pointer, and where it rested then
let room = null; // space that was added to keep something in its place: {around, undo}

const buttons = () => [...document.querySelectorAll("[data-live] [data-act] button")];
const top = (node) => node.getBoundingClientRect().top;

// Whether the page keeps something, or some space, that nobody is at any more.
export function isOverdue() {
  const inUse = held();
  const left = [...document.querySelectorAll("[data-gone]")].some((gone) => !inUse.some((node) => gone.contains(node)));
  return left || (room !== null && !anchors().includes(room.around));
}

// Make a change to the page. `pressed` says that it answers the person's own press, and so is no surprise.
export function steadily(change, pressed) {
  const before = new Map(buttons().map((button) => [button, sightOf(button)]));
  const places = anchors().map((node) => [node, top(node)]);
  const [rested, focus] = [underPointer()?.closest("button"), focused()];
  const item = focus?.closest("[data-item]");
  const heights = held().map((node) => [node, node.getBoundingClientRect().height]);

  change();
  for (const [node, height] of heights) if ("gone" in node.dataset) node.style.minHeight = `${height}px`;
  if (item?.isConnected && !focus.isConnected) item.focus({ preventScroll: true });
  room?.undo();
  room = null;
  const place = places.find(([node]) => node.isConnected);
  if (place) putBack(...place);

  const changed = buttons().filter((button) => before.get(button) !== sightOf(button));
  for (const button of changed) settling.set(button, performance.now() + SETTLE_MS);
  markSettling();
  const resting = underPointer()?.closest("button");
  const expected = pressed && !types;
  if (!expected && resting && (resting !== rested || changed.includes(resting))) arrived = { button: resting, ...pointer };
}

// By scrolling, and where the page is too short for that, with space below the page or above the node.
function putBack(node, place) {
  const off = () => Math.round(top(node) - place);
  scrollBy(0, off());
  if (Math.abs(off()) <= 1) return;
  const above = node.closest("[data-item]:not(tr), .card") ?? main;
  const [box, side, size] =
    off() > 0
      ? [main, "minHeight", scrollY + innerHeight + off()]
      : [above, "marginTop", parseFloat(getComputedStyle(above).marginTop) - off()];
  box.style[side] = `${size}px`;
  room = { around: node, undo: () => (box.style[side] = "") };
  scrollBy(0, off());
}

// What a button does, and where it is.
function sightOf(button) {
  const { x, y } = button.getBoundingClientRect();
  const values = [...button.form.querySelectorAll("[type=hidden]:not([name=csrf], [name=once])")].map((each) => each.value);
  const [action, item] = [button.form.getAttribute("action"), button.closest("[data-item]")?.id];
  return JSON.stringify([item, action, values, button.value, button.textContent, Math.round(x / 4), Math.round(y / 4)]);
}

function markSettling() {
  for (const [button, until] of settling) {
    button.ariaDisabled = until > performance.now() ? "true" : null;
    if (!button.ariaDisabled) settling.delete(button);
  }
  if (settling.size) setTimeout(markSettling, Math.min(...settling.values()) - performance.now() + 1);
}

function refuseSurprise(event) {
  const button = event.target.closest("[data-act] button");
  if (!button) return;
  if (event.detail > 1) return event.preventDefault(); // the second half of a double click
  const unmoved = arrived?.button === button && Math.hypot(event.x - arrived.x, event.y - arrived.y) < 3;
  if (!unmoved && !settling.has(button)) return;
  event.preventDefault();
  arrived = null;
  say("That had just changed, so nothing was done. Read it, then press again.", true);
}

document.addEventListener("click", refuseSurprise);
