// The review and the conflict page hold the work in progress, so it is kept from here as it is from the editor.
import { Drafts, standAtEditor } from "./editor_drafts.js";

const form = document.getElementById("carried");
const { text, version, wish, held } = form.elements;
const drafts = new Drafts(form);
const choices = { ...drafts.own?.work.choices }; // by the lines that clash
const clashes = [...form.querySelectorAll(".clash")].map((section) => ({
  key: [...section.querySelectorAll("pre")].map((each) => each.textContent).join("\0"),
  choice: form.elements[section.querySelector("[type=radio]").name],
  own: section.querySelector("textarea"),
}));

function hold() {
  const changed = "unsaved" in held.dataset && { text: text.value, version: version.value, choices };
  drafts.hold(changed || wish.value ? { ...changed, wish: wish.value } : null);
  held.value = drafts.own?.id ?? "";
}

for (const { key, choice, own } of clashes) {
  if (choices[key]) [choice.value, own.value] = choices[key];
  own.closest(".clash").addEventListener("input", (event) => {
    if (event.target === own) choice.value = "own";
    choices[key] = [choice.value, own.value];
    hold();
  });
}

let leaving = false;
hold();
standAtEditor(form);
// The second half of a double click on the page before is not a choice made on this one.
form.addEventListener("click", (event) => event.detail > 1 && event.target.closest("button") && event.preventDefault());
form.addEventListener("submit", (event) => (leaving = !event.submitter?.formAction.endsWith("/download")));
addEventListener("beforeunload", (event) => drafts.safe || leaving || event.preventDefault());
