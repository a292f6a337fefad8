// A simulation takes a moment, so each arrives after the page.
import { post } from "./session.js";

const form = document.getElementById("carried");

async function fill(name, failure) {
  const place = document.getElementById(name);
  try {
    const body = new URLSearchParams({ text: form.elements.text.value });
    const reply = await post(`${form.getAttribute("action")}/${name}`, body);
    if (!reply.ok) throw new Error((await reply.json()).error);
    place.innerHTML = await reply.text();
  } catch (error) {
    place.firstElementChild.textContent = `${failure} ${error instanceof TypeError ? "Ambient did not answer." : error.message}`;
  }
}

// One after the other, as the server plays one at a time.
await fill("week", "It could not be simulated.");
await fill("past", "It could not be replayed.");
