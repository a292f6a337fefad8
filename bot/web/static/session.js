// Whether this tab is signed in and Ambient answers, and the requests that find it out.
export const TIMEOUT_MS = 10000;
let title = document.title;

export class SignedOut extends Error {
  message = "You are signed out. Sign in, then try again: what you typed is kept.";
}

// `state` is "signed-out", "offline", or "" while all is well.
function show(state) {
  document.body.dataset.state = state;
  for (const id of ["signed-out", "offline"]) document.getElementById(id).hidden = state !== id;
  document.title = state === "signed-out" ? "Signed out · Ambient" : title;
}

export function setTitle(fresh) {
  title = fresh;
  show(document.body.dataset.state ?? "");
}

// A text that changes when the page is worth loading again. Throws when there is none to be had.
export async function pulse() {
  try {
    const reply = await fetch("/pulse", { signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (reply.status === 401) throw new SignedOut();
    if (!reply.ok) throw new Error(reply.statusText);
    for (const field of document.querySelectorAll("input[name=csrf]")) field.value = reply.headers.get("X-CSRF-Token");
    show("");
    return await reply.text();
  } catch (error) {
    show(error instanceof SignedOut ? "signed-out" : "offline");
    throw error;
  }
}

// Throws SignedOut. A request that the gate turned away for an old `csrf` has done nothing, and is sent again.
export async function post(url, body) {
  const csrf = () => document.querySelector("input[name=csrf]").value;
  const send = () => {
    body.set("csrf", csrf());
    return fetch(url, { method: "POST", body });
  };
  const reply = await send();
  if (reply.status !== 401 && reply.status !== 403) return reply;
  await pulse();
  return body.get("csrf") === csrf() ? reply : send();
}
