// The preview follows the text, and leaving the page with unsaved work asks first.
const form = document.getElementById("editor");
const source = form.elements.text;
const preview = document.getElementById("preview");
const gutter = document.getElementById("gutter"); // only where lines do not wrap
const PAUSE_MS = 400;
let unsaved = "unsaved" in form.dataset;
let timer;
let asked = 0;

async function update() {
  const mine = ++asked;
  const body = new URLSearchParams({ csrf: form.elements.csrf.value, text: source.value });
  const reply = await fetch(`${form.getAttribute("action")}/preview`, { method: "POST", body });
  const answer = await reply.text();
  if (mine !== asked) return;
  if (reply.ok) preview.innerHTML = answer;
  else preview.textContent = JSON.parse(answer).error;
}

function number() {
  if (!gutter) return;
  gutter.textContent = source.value.split("\n").map((_, at) => at + 1).join("\n");
  gutter.scrollTop = source.scrollTop;
}

number();
source.addEventListener("scroll", () => gutter?.scrollTo(0, source.scrollTop));
source.addEventListener("input", () => {
  number();
  unsaved = true;
  clearTimeout(timer);
  timer = setTimeout(update, PAUSE_MS);
});

form.addEventListener("click", (event) => {
  const line = event.target.closest("[data-line]")?.dataset.line;
  if (!line) return;
  if (form.elements.view.value === "preview") form.elements.view.value = "split";
  const lines = source.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((length, each) => length + each.length + 1, 0);
  source.focus();
  source.setSelectionRange(start, start + (lines[line - 1] ?? "").length);
  source.scrollTop = (source.scrollHeight * (line - 4)) / lines.length;
});

form.addEventListener("keydown", (event) => {
  const saves = event.key === "s" && (event.metaKey || event.ctrlKey);
  const enters = event.key === "Enter" && event.target.matches("section input");
  if (!saves && !enters) return;
  event.preventDefault();
  (saves ? document.getElementById("review") : event.target.closest("section").querySelector("button")).click();
});

form.addEventListener("submit", (event) => {
  if (!event.submitter?.formAction.endsWith("/download")) unsaved = false;
});
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
