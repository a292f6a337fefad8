// What was typed and not yet sent, kept in this browser.
const PREFIX = "ambient:";
const KEPT_MS = 30 * 24 * 3600 * 1000;

// A browser may forbid storage, or have none left. The page then works with no drafts.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

// Returns true if it was kept.
export function keep(key, value) {
  return withStorage((storage) => {
    storage.setItem(PREFIX + key, JSON.stringify({ at: Date.now(), value }));
    return true;
  });
}

export function recall(key) {
  return withStorage((storage) => JSON.parse(storage.getItem(PREFIX + key))?.value);
}

export function drop(key) {
  withStorage((storage) => storage.removeItem(PREFIX + key));
}

withStorage((storage) => {
  for (const key of Object.keys(storage).filter((key) => key.startsWith(PREFIX))) {
    if (JSON.parse(storage.getItem(key)).at < Date.now() - KEPT_MS) storage.removeItem(key);
  }
});
