// The simulation takes a moment, so it arrives after the page.
import { post } from "./session.js";

const week = document.getElementById("week");
const form = document.getElementById("carried");
try {
  const body = new URLSearchParams({ text: form.elements.text.value });
  const reply = await post(`${form.getAttribute("action")}/week`, body);
  if (!reply.ok) throw new Error((await reply.json()).error);
  week.innerHTML = await reply.text();
} catch (error) {
  week.firstElementChild.textContent = `It could not be simulated. ${error instanceof TypeError ? "Ambient did not answer." : error.message}`;
}
