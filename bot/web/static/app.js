// Every page works without this file. It adds live updates, and forms that answer in place.
const PULSE_MS = 1500;
const STALE_MS = 20000; // "5 min ago" ages even when nothing happens
const toast = document.getElementById("toast");
let pulse = document.body.dataset.pulse;
let refreshedAt = Date.now();
let toastTimer;

function say(text, refused) {
  clearTimeout(toastTimer);
  toast.textContent = text;
  toast.className = refused ? "refused" : "";
  toastTimer = setTimeout(() => (toast.textContent = ""), refused ? 12000 : 6000);
}

function inUse(region) {
  const selection = getSelection();
  const fields = [...region.querySelectorAll("textarea, input:not([type=hidden])")];
  return (
    (!selection.isCollapsed && region.contains(selection.anchorNode)) ||
    fields.some((field) => field === document.activeElement || field.value !== field.defaultValue)
  );
}

// Bring `old` up to date in place, so that focus, scrolling and open details stay as they are.
function morph(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE || old.nodeName !== fresh.nodeName || old.id !== fresh.id) {
    return old.replaceWith(fresh);
  }
  for (const { name } of [...old.attributes]) if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  const olds = [...old.childNodes];
  const freshes = [...fresh.childNodes];
  freshes.forEach((child, at) => (olds[at] ? morph(olds[at], child) : old.append(child)));
  olds.slice(freshes.length).forEach((child) => child.remove());
}

async function refresh() {
  const reply = await fetch(document.body.dataset.refresh, { headers: { Accept: "text/html" } });
  if (!reply.ok) return;
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  for (const region of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(region.id);
    if (fresh && !inUse(region)) morph(region, fresh);
  }
  document.title = page.title;
  morph(document.getElementById("favicon"), page.getElementById("favicon"));
  pulse = page.body.dataset.pulse;
  refreshedAt = Date.now();
}

async function watch() {
  const offline = document.getElementById("offline");
  try {
    // A hidden tab only keeps its title and icon fresh.
    const stale = Date.now() - refreshedAt > STALE_MS;
    if (stale || !document.hidden) {
      const reply = await fetch("/pulse");
      if (reply.status === 401) return say("You are signed out. Reload the page to sign in.", true);
      if (!reply.ok) throw new Error(reply.statusText);
      if (stale || (await reply.text()) !== pulse) await refresh();
      offline.hidden = true;
    }
  } catch {
    offline.hidden = false;
  }
  setTimeout(watch, PULSE_MS);
}

async function send(event) {
  const form = event.target;
  if (!form.matches("[data-act]")) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  try {
    const body = new URLSearchParams(new FormData(form, event.submitter));
    const reply = await fetch(form.getAttribute("action"), { method: "POST", body });
    const answer = await reply.json();
    if (!reply.ok) return say(answer.error, true);
    form.reset();
    if (answer.go) return location.assign(answer.go);
    say(answer.said);
    await refresh();
  } catch {
    say("Ambient did not answer. Check that it is running, then try again.", true);
  } finally {
    form.ariaBusy = null;
  }
}

document.addEventListener("submit", send);
// By the second half of a double click, the next card's Approve may stand where the first one did.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("[data-act] button")) event.preventDefault();
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.metaKey || event.ctrlKey)) event.target.closest("[data-act]")?.requestSubmit();
});
if (toast.textContent) say(toast.textContent);
if (document.body.dataset.refresh) setTimeout(watch, PULSE_MS);
