// What a press did, said at the foot of the page.
const toast = document.getElementById("toast");
const READING_MS = 40; // for each character
let timer;

export function say(text, refused) {
  clearTimeout(timer);
  toast.textContent = text;
  toast.className = refused ? "refused" : "";
  timer = setTimeout(() => (toast.textContent = ""), Math.min(30000, (refused ? 10000 : 5000) + text.length * READING_MS));
}

toast.addEventListener("click", () => getSelection().isCollapsed && say(""));
if (toast.textContent) say(toast.textContent);
