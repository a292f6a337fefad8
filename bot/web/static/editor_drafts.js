// The unsaved work on one file. A draft is one record, so its text never parts from the version that it is based on.
// Each tab has its own, which no other tab can take from it. The browser has them all, for when a tab is closed.
import { drop, keep, recall } from "./storage.js";

// With a `value`, sets it. Undefined if there is none, or if the browser forbids storage.
export function inTab(key, value) {
  try {
    if (value !== undefined) sessionStorage.setItem(`ambient:${key}`, JSON.stringify(value));
    return JSON.parse(sessionStorage.getItem(`ambient:${key}`) ?? "");
  } catch {
    return undefined;
  }
}

export class Drafts {
  #key;
  own; // undefined until this tab has had one, and null once that is gone
  safe = true; // whether it would outlast the tab

  // `form` is sent to the editor of the file.
  constructor(form) {
    this.#key = form.getAttribute("action");
    this.own = inTab(this.#key);
  }

  // The oldest first.
  get others() {
    return (recall(this.#key) ?? []).filter(({ id }) => id !== this.own?.id);
  }

  // Put `work` in place of this tab's draft, or with null drop it.
  hold(work) {
    if (!work && !this.own) return;
    const same = JSON.stringify(work) === JSON.stringify(this.own?.work);
    const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
    this.#store(this.others, same ? this.own : work && { id, at: Date.now(), work });
  }

  // Go on with another draft, or with none. This tab's own joins the others.
  turnTo(draft) {
    this.#store([...this.others, this.own].filter((each) => each && each.id !== draft?.id), draft);
  }

  discard(draft) {
    this.#store(this.others.filter(({ id }) => id !== draft.id), this.own);
  }

  #store(others, own) {
    this.own = own;
    inTab(this.#key, own);
    const all = own ? [...others, own] : others;
    if (!all.length) drop(this.#key);
    this.safe = !all.length || Boolean(keep(this.#key, all));
  }
}

// A page that answers a POST cannot be loaded again. With this, reloading it or coming back to it opens the editor.
export function standAtEditor(form) {
  history.replaceState(null, "", form.getAttribute("action"));
}
