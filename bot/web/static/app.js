// Every page works without scripts. They add live updates, drafts, and forms that answer in place.
import { sending } from "./drafts.js";
import { refresh } from "./live.js";
import { SignedOut, post } from "./session.js";
import { say } from "./toast.js";

const NO_ANSWER = "No answer came from Ambient, so that may or may not have arrived. If you press again, it is not done twice.";
const busy = new WeakSet(); // forms that wait for their answer
let sends = 0; // under way, with the refresh that follows each

async function send(form, button) {
  const body = new URLSearchParams(new FormData(form, button));
  const sent = sending(form, button, body);
  const reply = await post(button?.getAttribute("formaction") ?? form.getAttribute("action"), body);
  const answer = await reply.json();
  if (reply.ok) sent();
  busy.delete(form);
  if (answer.go) return location.assign(answer.go);
  say(answer.error ?? answer.said, !reply.ok);
  await refresh().catch(() => {}); // the press has had its answer, whatever becomes of this
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches("[data-act]")) return;
  event.preventDefault();
  if (busy.has(form)) return say("The last press has no answer yet, so this one did nothing.", true);
  busy.add(form);
  document.body.dataset.sending = ++sends;
  try {
    await send(form, event.submitter);
  } catch (error) {
    busy.delete(form);
    say(error instanceof SignedOut ? error.message : NO_ANSWER, true);
  } finally {
    if (!--sends) delete document.body.dataset.sending;
  }
});

document.addEventListener("keydown", (event) => {
  const submits = event.key === "Enter" && (event.metaKey || event.ctrlKey);
  if (submits && event.target.matches("[data-act] :is(textarea, input)")) event.target.form.requestSubmit();
});
