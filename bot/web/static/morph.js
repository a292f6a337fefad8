// Bringing a part of the page up to date in place, so that focus, selection, typing and open details stay as they are.

// A node with an id only ever stands for the same thing. `held` are those that must stay though the fresh page lacks them.
export function morph(old, fresh, held = []) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) return void (old.data = fresh.data);
  for (const { name } of [...old.attributes]) if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);

  const olds = [...old.childNodes];
  const wanted = [...pairs(olds, [...fresh.childNodes])].map(([child, match]) => {
    if (match) morph(match, child, held);
    return match ?? child;
  });
  olds.forEach((child, at) => {
    if (wanted.includes(child) || !held.some((node) => child.contains(node))) return;
    const before = olds.slice(0, at).findLast((each) => wanted.includes(each) && each.nodeType === Node.ELEMENT_NODE);
    wanted.splice(wanted.indexOf(before) + 1, 0, child);
    keepOnly(child, held);
  });
  arrange(old, wanted);
}

// Each fresh node with the old one that stands for it: one that is the same, or else the next of its sort.
function pairs(olds, freshes) {
  const free = new Set(olds.filter((node) => !node.matches?.("[data-gone]:not([id])")));
  const found = new Map(freshes.map((node) => [node, undefined]));
  const same = (old, node) => node.nodeType === Node.ELEMENT_NODE && old.isEqualNode(node);
  for (const fits of [same, (old, node) => sortOf(old) === sortOf(node)]) {
    for (const node of freshes.filter((node) => !found.get(node))) {
      found.set(node, [...free].find((old) => fits(old, node)));
      free.delete(found.get(node));
    }
  }
  return found;
}

// Typed text must never come to stand in another field, or in a form that does something else.
function sortOf(node) {
  const marks = ["id", "name", ...(node.matches?.("form:has(textarea, input:not([type=hidden]))") ? ["action"] : [])];
  return [node.nodeName, ...marks.map((name) => node.getAttribute?.(name))].join(" ");
}

// Of something that has gone, keep what is held and the boxes around it.
function keepOnly(node, held) {
  node.dataset.gone = "";
  if (held.includes(node)) return;
  node.removeAttribute("id");
  for (const child of [...node.children]) {
    if (held.some((each) => child.contains(each))) keepOnly(child, held);
    else child.remove();
  }
}

// A node that is moved loses the focus, so the others move around the one that has it.
function arrange(parent, wanted) {
  for (const child of [...parent.childNodes]) if (!wanted.includes(child)) child.remove();
  wanted.forEach((child, at) => {
    while (parent.childNodes[at] !== child) {
      if (child.contains(document.activeElement)) parent.append(parent.childNodes[at]);
      else parent.insertBefore(child, parent.childNodes[at] ?? null);
    }
  });
}
