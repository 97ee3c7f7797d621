// Strings only ever become text nodes here, so nothing that a user wrote is read as HTML.

export const byId = (id) => document.getElementById(id);

export function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value === true) node.setAttribute(name, "");
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

// Writing the same text again would clear a selection and repeat a screen reader's announcement.
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

const drawnFrom = new WeakMap();

// Makes the container's children match the items, and leaves alone those that have not changed.
export function reconcile(container, items, keyOf, draw) {
  const old = new Map([...container.children].map((node) => [drawnFrom.get(node).key, node]));
  const focused = [...old].find(([, node]) => node.contains(document.activeElement))?.[0];
  const nodes = items.map((item) => {
    const key = keyOf(item);
    const json = JSON.stringify(item);
    const before = old.get(key);
    if (before && drawnFrom.get(before).json === json) return before;
    const node = draw(item, before);
    drawnFrom.set(node, { key, json });
    return node;
  });
  const kept = new Set(nodes);
  for (const node of old.values()) if (!kept.has(node)) node.remove();
  nodes.forEach((node, index) => {
    if (container.children[index] !== node) container.insertBefore(node, container.children[index]);
  });
  const heir = nodes.find((node) => drawnFrom.get(node).key === focused);
  if (heir && !heir.contains(document.activeElement)) {
    (heir.querySelector("input, textarea, select") ?? heir).focus({ preventScroll: true });
  }
}

// Runs one job at a time for a control. Disabling it instead would throw away the keyboard focus.
export async function whileBusy(control, job) {
  if (control.ariaBusy === "true") return;
  control.ariaBusy = "true";
  try {
    await job();
  } finally {
    control.ariaBusy = null;
  }
}
