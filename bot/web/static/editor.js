// The preview follows the text, and what is typed is kept until it is saved or discarded.
import { Drafts, inTab, standAtEditor } from "./editor_drafts.js";
import { post } from "./session.js";

const form = document.getElementById("editor");
const { text: source, version, wish, view, once, focus } = form.elements;
const preview = document.getElementById("preview");
const gutter = document.getElementById("gutter"); // only where lines do not wrap
const drafts = new Drafts(form);
const sent = source.defaultValue; // by the server
const PAUSE_MS = 400;
let leaving = false;
let timer;
let asked = 0;

const entryForm = () => document.getElementById("entry-form");
const copyOf = (template) => document.getElementById(template).content.firstElementChild.cloneNode(true);
const isUnsaved = () => "unsaved" in form.dataset || source.value !== sent;
const timeOf = (draft) => new Date(draft.at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

async function update() {
  const mine = ++asked;
  const body = new URLSearchParams({ text: source.value, version: version.value, focus: focus.value });
  try {
    const reply = await post(`${form.getAttribute("action")}/preview`, body);
    const answer = await reply.text();
    if (mine !== asked) return;
    if (reply.ok) preview.innerHTML = answer;
    else preview.textContent = JSON.parse(answer).error;
  } catch {
    if (mine === asked) timer = setTimeout(update, 5 * PAUSE_MS); // the page's banner says why
  }
}

function number() {
  document.getElementById("state").textContent = form.dataset[isUnsaved() ? "saysUnsaved" : "saysSaved"];
  if (!gutter) return;
  gutter.textContent = source.value.split("\n").map((_, at) => at + 1).join("\n");
  gutter.scrollTop = source.scrollTop;
}

function select({ line, last = line }) {
  if (view.value === "preview") view.value = "split";
  const lines = source.value.split("\n");
  const upTo = (count) => lines.slice(0, Math.max(count, 0)).join("\n");
  source.focus();
  source.setSelectionRange(upTo(line - 1).length + (line > 1), upTo(last).length);
  source.scrollTop = line > 4 ? heightOf(upTo(line - 4)) : 0;
}

// Lines may wrap, so it is measured in a copy of the text area.
function heightOf(text) {
  const copy = Object.assign(source.cloneNode(), { value: text });
  Object.assign(copy.style, { position: "absolute", width: `${source.offsetWidth}px`, height: 0, minHeight: 0 });
  source.after(copy);
  const height = copy.scrollHeight;
  copy.remove();
  return height;
}

function hold(more) {
  const section = entryForm();
  const entry = section && {
    fields: Object.fromEntries([...section.querySelectorAll("[name]:not(button)")].map((each) => [each.name, each.value])),
    paces: [...form.elements.pace.options].map((each) => each.value),
  };
  const changed = isUnsaved() && { text: source.value, version: version.value };
  const choices = drafts.own?.work.choices;
  drafts.hold(changed || entry || wish.value ? { ...changed, entry, wish: wish.value, once: once.value, choices, ...more } : null);
}

function restore(draft) {
  const { text, entry, ...work } = draft.work;
  const isNew = text !== undefined && text !== sent;
  drafts.turnTo(draft);
  if (!isNew && !entry && !work.wish) return drafts.hold(null); // the file says it by now
  if (isNew) [source.value, version.value] = [text, work.version];
  [wish.value, once.value] = [work.wish, work.once ?? once.value];
  if (entry) {
    document.getElementById("blank-form").before(copyOf("blank-form"));
    for (const option of [...form.elements.pace.options]) if (!entry.paces.includes(option.value)) option.remove();
    for (const [name, value] of Object.entries(entry.fields)) form.elements[name].value = value;
    if (entry.fields.entry) entryForm().querySelector("h2").textContent = entry.fields.entry;
  }
  note("restored", draft).querySelector("button").addEventListener("click", () => reopen(() => drafts.hold(null)));
}

function note(template, draft) {
  const banner = copyOf(template);
  banner.querySelector("time").textContent = timeOf(draft);
  document.getElementById("drafts").append(banner);
  return banner;
}

function reopen(change) {
  change();
  leaving = true;
  location.replace(form.getAttribute("action") + location.search);
}

function offer(draft) {
  if (draft.work.text === sent && !draft.work.entry && !draft.work.wish && !isUnsaved()) return drafts.discard(draft);
  const banner = note("other-draft", draft);
  const [open, discard] = banner.querySelectorAll("button");
  open.addEventListener("click", () => reopen(() => drafts.turnTo(draft)));
  discard.addEventListener("click", () => {
    drafts.discard(draft);
    banner.remove();
  });
}

async function begin() {
  const saved = new URLSearchParams(location.search).get("saved");
  const justSaved = saved === drafts.own?.id;
  if (justSaved) wish.value = drafts.own.work.wish;
  if (saved || "posted" in form.dataset) standAtEditor(form);
  view.value = inTab("editor-view") ?? view.value;
  const draft = drafts.own === undefined ? drafts.others.at(-1) : drafts.own;
  const begun = source.value !== sent; // before this script had loaded
  if (begun && !justSaved && !("posted" in form.dataset)) drafts.turnTo(null);
  if (begun || justSaved || "posted" in form.dataset) hold();
  else if (draft) restore(draft);
  drafts.others.reverse().forEach(offer);
  number();
  const restored = source.value;
  if (restored !== sent) await update();
  const place = preview.querySelector("#places [data-line]");
  if (place && !begun && !("posted" in form.dataset) && source.value === restored) select(place.dataset);
}

source.addEventListener("scroll", () => gutter?.scrollTo(0, source.scrollTop));
form.addEventListener("input", ({ target }) => {
  if (target.name === "view") return inTab("editor-view", view.value);
  hold();
  if (target !== source) return;
  number();
  clearTimeout(timer);
  timer = setTimeout(update, PAUSE_MS);
});

form.addEventListener("click", (event) => {
  const place = event.target.closest("[data-line]");
  if (place) select(place.dataset);
});

form.addEventListener("keydown", (event) => {
  const saves = event.key === "s" && (event.metaKey || event.ctrlKey);
  const enters = event.key === "Enter" && event.target.matches("section input");
  if (!saves && !enters) return;
  event.preventDefault();
  (saves ? document.getElementById("review") : event.target.closest("section").querySelector("button")).click();
});

form.addEventListener("submit", ({ submitter }) => {
  hold({ asked: submitter?.formAction.endsWith("/draft") });
  leaving = !submitter?.formAction.endsWith("/download");
});
addEventListener("beforeunload", (event) => drafts.safe || leaving || event.preventDefault());
begin();
