// The simulation takes a moment, so it arrives after the page.
const week = document.getElementById("week");
const form = document.getElementById("carried");
try {
  const body = new URLSearchParams(new FormData(form));
  const reply = await fetch(`${form.getAttribute("action")}/week`, { method: "POST", body });
  if (!reply.ok) throw new Error((await reply.json()).error);
  week.innerHTML = await reply.text();
} catch (error) {
  week.firstElementChild.textContent = `It could not be simulated. ${error.message}`;
}
