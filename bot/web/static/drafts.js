// What is typed into a form outlives the page, until it has been sent or discarded.
import { drop, keep, recall } from "./storage.js";

const FIELDS = "textarea, select, input:not([type=hidden], [type=radio], [type=checkbox], [type=password])";
const onces = new WeakMap(); // for each form with fields: what tells the server that it has had this draft before
const edited = new WeakSet(); // in this tab; any other form holds at most a copy of another tab's draft
const tabs = new BroadcastChannel("sent drafts");

const fieldsOf = (form) => [...form.querySelectorAll(FIELDS)];
const initial = (field) =>
  field.options ? (field.querySelector("[selected]") ?? field.options[0])?.value : field.defaultValue;
const keyOf = (form) =>
  `draft ${form.querySelector("[data-draft]")?.dataset.draft ?? `${location.pathname} ${form.getAttribute("action")}`}`;
const newOnce = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

export const typedIn = (form) => fieldsOf(form).filter((field) => field.value !== initial(field));

const draftOf = (form) => typedIn(form).map((field) => [field.name, field.value]);

function save(form) {
  const typed = draftOf(form);
  edited.add(form);
  if (typed.length) keep(keyOf(form), { typed, once: onces.get(form) });
  else drop(keyOf(form));
}

// Fill the forms that are new on the page.
export function restore() {
  for (const form of document.querySelectorAll("[data-act]")) {
    if (onces.has(form) || !fieldsOf(form).length) continue;
    const [draft, begun] = [recall(keyOf(form)), typedIn(form).length]; // before this script had loaded
    onces.set(form, draft?.once ?? newOnce());
    if (begun) save(form);
    for (const [name, value] of (!begun && draft?.typed) || []) {
      const field = fieldsOf(form).find((field) => field.name === name);
      if (field) field.value = value;
      field?.closest("details")?.setAttribute("open", "");
    }
  }
}

function clear(form) {
  form.reset();
  onces.set(form, newOnce());
}

// Call it as a form is sent, and what it returns once that has worked. What was typed meanwhile stays.
// A button with `data-with-draft` also sends that draft, from whichever page it was typed on.
export function sending(form, button, body) {
  const withDraft = button?.dataset.withDraft;
  const elsewhere = (withDraft && recall(`draft ${withDraft}`)?.typed) || [];
  for (const [name, value] of [...elsewhere, ...draftOf(form)]) body.set(name, value);
  if (!onces.has(form)) return () => {};
  const news = { key: keyOf(form), typed: Object.fromEntries(draftOf(form)) };
  body.set("once", onces.get(form));
  const sent = fieldsOf(form).map((field) => [field, field.value]);
  return () => {
    const later = sent.filter(([field, value]) => field.value !== value).map(([field, value]) => {
      const goesOn = !initial(field) && value && field.value.startsWith(value);
      return [field, goesOn ? field.value.slice(value.length).trimStart() : field.value];
    });
    clear(form);
    for (const [field, value] of later) field.value = value;
    save(form);
    tabs.postMessage(news);
  };
}

document.addEventListener("input", ({ target }) => onces.has(target.form) && save(target.form));
document.addEventListener("click", ({ target }) => target.matches("[type=reset]") && drop(keyOf(target.form)));
tabs.addEventListener("message", ({ data }) => {
  for (const form of [...document.forms].filter((form) => onces.has(form) && keyOf(form) === data.key)) {
    const wentToo = draftOf(form).every(([name, value]) => data.typed[name]?.includes(value));
    if (wentToo || !edited.has(form)) clear(form);
  }
});
// Another tab on the same page may have written over this one's draft.
addEventListener("pagehide", () => {
  for (const form of document.forms) if (edited.has(form) && typedIn(form).length) save(form);
});
restore();
