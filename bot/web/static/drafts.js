// What is typed into a form outlives the page, until it has been sent or discarded.
import { drop, keep, recall } from "./storage.js";

const FIELDS = "textarea, select, input:not([type=hidden], [type=radio], [type=checkbox], [type=password])";
const onces = new WeakMap(); // for each form with fields: what tells the server that it has had this draft before

const fieldsOf = (form) => [...form.querySelectorAll(FIELDS)];
const initial = (field) =>
  field.options ? (field.querySelector("[selected]") ?? field.options[0])?.value : field.defaultValue;
const keyOf = (form) =>
  `draft ${form.querySelector("[data-draft]")?.dataset.draft ?? `${location.pathname} ${form.getAttribute("action")}`}`;
const newOnce = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

export const typedIn = (form) => fieldsOf(form).filter((field) => field.value !== initial(field));

function save(form) {
  const typed = typedIn(form).map((field) => [field.name, field.value]);
  if (typed.length) keep(keyOf(form), { typed, once: onces.get(form) });
  else drop(keyOf(form));
}

// Fill the forms that are new on the page.
export function restore() {
  for (const form of document.querySelectorAll("[data-act]")) {
    if (onces.has(form) || !fieldsOf(form).length) continue;
    const draft = typedIn(form).length ? undefined : recall(keyOf(form));
    onces.set(form, recall(keyOf(form))?.once ?? newOnce());
    for (const [name, value] of draft?.typed ?? []) {
      const field = fieldsOf(form).find((field) => field.name === name);
      if (field) field.value = value;
      field?.closest("details")?.setAttribute("open", "");
    }
  }
}

// Call it as a form is sent, and what it returns once that has worked. What was typed meanwhile stays.
export function sending(form, body) {
  if (!onces.has(form)) return () => {};
  body.set("once", onces.get(form));
  const sent = fieldsOf(form).map((field) => [field, field.value]);
  return () => {
    const later = sent.filter(([field, value]) => field.value !== value).map(([field, value]) => {
      const goesOn = !initial(field) && value && field.value.startsWith(value);
      return [field, goesOn ? field.value.slice(value.length).trimStart() : field.value];
    });
    form.reset();
    for (const [field, value] of later) field.value = value;
    onces.set(form, newOnce());
    save(form);
  };
}

document.addEventListener("input", ({ target }) => onces.has(target.form) && save(target.form));
document.addEventListener("reset", ({ target }) => onces.has(target) && drop(keyOf(target)));
// Another tab on the same page may have written over this one's draft.
addEventListener("pagehide", () => {
  for (const form of document.forms) if (onces.has(form) && typedIn(form).length) save(form);
});
restore();
