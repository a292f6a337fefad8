// What the person is at: under the pointer, in focus, or on a touch screen, in view.
import { typedIn } from "./drafts.js";

const CONTROLS = "a, button, input, select, textarea, summary";
const main = document.getElementById("main");
let touches = matchMedia("(hover: none)").matches;
let clicked = null; // what has the focus only because the mouse was there

export let pointer = null; // where a mouse rests
export let types = false; // whether keys were used more lately than the pointer

export const underPointer = () =>
  pointer && document.elementsFromPoint(pointer.x, pointer.y).find((node) => node.closest(".frame"));
export const focused = () => (document.activeElement === clicked ? null : document.activeElement);

function inView(node) {
  const { top, bottom } = node.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

// Nobody can tell where a finger is about to land.
const inReach = (selector) => (touches ? [...main.querySelectorAll(selector)].filter(inView) : []);

// What must stay on the page though it has gone: cards and rows in use with those of their list, and typed text.
export function held() {
  const items = [underPointer(), focused()].map((node) => node?.closest("[data-item]")).filter(Boolean);
  const lists = items.flatMap((item) => [...item.parentNode.querySelectorAll(":scope > :is(li, article)[data-item]")]);
  const forms = [...document.querySelectorAll("[data-live] [data-act]")].filter((form) => typedIn(form).length);
  const typed = forms.map((form) => form.closest("[data-item]") ?? form);
  return [...new Set([...items, ...lists, ...inReach(":is(li, article)[data-item]"), ...typed])];
}

// What must keep its place on the screen, most important first. At the top of a page, mere text gives way to news.
export function anchors() {
  const nodes = types ? [focused(), underPointer()] : [underPointer(), focused()];
  const itemOf = (node) => node?.closest("[data-item]");
  const controls = [...nodes, ...inReach("[data-item] .primary")].map((node) => node?.closest(CONTROLS));
  const read = nodes.map(itemOf).filter((item) => scrollY || item?.matches("[data-gone], :has(.primary)"));
  return [...controls.flatMap((control) => [control, itemOf(control)]), ...read]
    .filter((node) => node && main.contains(node) && inView(node));
}

for (const type of ["pointerover", "pointermove", "pointerdown"]) {
  document.addEventListener(type, ({ pointerType, x, y }) => {
    touches = pointerType === "touch";
    types &&= type === "pointerover"; // which also comes when the page moves under a pointer that rests
    pointer = touches ? null : { x, y };
  });
}
document.documentElement.addEventListener("pointerleave", () => (pointer = null));
document.addEventListener("click", ({ detail }) => {
  if (detail) clicked = document.activeElement.matches("input, textarea, select") ? null : document.activeElement;
});
document.addEventListener("keydown", () => ([types, clicked] = [true, null]));
