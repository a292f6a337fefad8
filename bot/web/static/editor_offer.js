// An earlier version or the agent's draft offers another text. Taking it leaves this tab's draft to be opened later,
// unless that is the very text that the agent was given.
import { Drafts } from "./editor_drafts.js";

const offer = () => document.querySelector("[data-offer]");

document.addEventListener("submit", ({ target, submitter }) => {
  if (!target.matches("[data-offer]") || submitter?.formAction.endsWith("/download")) return;
  const drafts = new Drafts(target);
  const work = drafts.own?.work;
  if (!(work?.asked && work.wish.trim() === target.dataset.offer)) drafts.turnTo(null);
});

// After a draft has failed, asking for it again is no repeat.
addEventListener("pagehide", () => {
  const drafts = new Drafts(offer());
  if (document.getElementById("no-draft") && drafts.own) drafts.hold({ ...drafts.own.work, once: undefined });
});
