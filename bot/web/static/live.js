// The parts of a page that are marked `data-live` follow the server.
import { held } from "./aim.js";
import { restore } from "./drafts.js";
import { morph } from "./morph.js";
import { TIMEOUT_MS, pulse, setTitle } from "./session.js";
import { isOverdue, steadily } from "./steady.js";

const PULSE_MS = 1500;
const STALE_MS = 20000; // "5 min ago" ages even when nothing happens
const address = document.body.dataset.refresh; // none for a page that answers a form
let shown = document.body.dataset.pulse;
let checkedAt = Date.now();
let asked = 0;

// Null where the address gives no page.
async function load(url) {
  const headers = { Accept: "text/html", "X-Refresh": "1" };
  const reply = await fetch(url, { headers, redirect: "manual", signal: AbortSignal.timeout(TIMEOUT_MS) });
  return reply.ok ? new DOMParser().parseFromString(await reply.text(), "text/html") : null;
}

// A card in use that has left this page stays in its place, and shows what its own page says of it.
async function lastWords(page) {
  const cards = held().filter((item) => item.dataset.item && (!page.getElementById(item.id) || "gone" in item.dataset));
  const settled = async (card) => (await load(card.dataset.item))?.querySelector(`#${card.id}:not(:has(button))`);
  return Promise.all(cards.map(async (card) => [card, await settled(card)]));
}

function apply(page, cards) {
  const inUse = held();
  for (const region of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(region.id);
    if (fresh) morph(region, fresh, inUse);
  }
  for (const item of inUse.filter((item) => "gone" in item.dataset)) {
    const twin = [...document.querySelectorAll("[data-item]")].find((each) => each !== item && each.id === item.id);
    const fresh = twin ?? cards.find(([card]) => card === item)?.[1];
    twin?.remove();
    if (fresh) morph(item, fresh);
    else for (const button of item.querySelectorAll("button")) button.disabled = true;
    item.dataset.gone = fresh ? "" : "closed";
  }
  restore();
}

export async function refresh() {
  if (!address) return;
  const mine = ++asked;
  const page = await load(address).catch(() => null);
  const cards = page ? await lastWords(page) : [];
  if (mine !== asked) return; // a later answer may already be on screen
  document.getElementById("outdated").hidden = Boolean(page);
  if (!page) return;
  steadily(() => apply(page, cards), "sending" in document.body.dataset);
  setTitle(page.title);
  morph(document.getElementById("favicon"), page.getElementById("favicon"));
  shown = page.body.dataset.pulse;
}

// A hidden tab only keeps its title and icon fresh.
async function check() {
  const stale = Date.now() - checkedAt > STALE_MS;
  if (document.hidden && !stale) return;
  if ((await pulse()) !== shown || stale || isOverdue()) await refresh();
  if (stale) checkedAt = Date.now();
}

// What fails is shown by `pulse`, now or at the next beat.
const quietly = () => check().catch(() => {});

async function watch() {
  await quietly();
  setTimeout(watch, PULSE_MS);
}

document.addEventListener("visibilitychange", quietly);
setTimeout(watch, PULSE_MS);
