// The `morph` swap: makes an element's children match new HTML by changing only what differs.
// Nodes that stay keep their focus, selection, scroll position and open state.

// The reader and our scripts set these; the server may add `open` but never takes it away.
const BROWSER_OWNED = new Set(["open", "style"]);

// Controls whose value the server has not seen, and so cannot speak for.
const edited = new WeakSet();
document.addEventListener("input", (event) => edited.add(event.target), { capture: true });

export function markSent(form) {
  for (const control of form.elements) edited.delete(control);
}

htmx.defineExtension("morph", {
  handleSwap(style, target, fragment) {
    if (style !== "morph") return false;
    morphChildren(target, fragment);
    htmx.process(target);
    return true;
  },
});

// Not `node.id`: on a form, that is the control named "id".
const idOf = (node) => node.getAttribute?.("id") ?? "";

function morphChildren(parent, model) {
  const spare = Map.groupBy(parent.childNodes, (node) => `${node.nodeName}#${idOf(node)}`);
  const pairs = [...model.childNodes].map((next) => [
    spare.get(`${next.nodeName}#${idOf(next)}`)?.shift(),
    next,
  ]);
  for (const node of [...spare.values()].flat()) node.remove();
  arrange(parent, pairs.map(([old, next]) => old ?? next));
  for (const [old, next] of pairs) if (old) morphNode(old, next);
}

// Moving a node resets it, so the one in use stays put and the others move around it.
function arrange(parent, nodes) {
  let cursor = parent.firstChild;
  for (const node of nodes) {
    if (node === cursor || (node.parentNode === parent && inUse(node))) cursor = node.nextSibling;
    else parent.insertBefore(node, cursor);
  }
}

function inUse(node) {
  return (
    node.contains(document.activeElement) ||
    node.contains(getSelection().anchorNode) ||
    Boolean(node.querySelector?.(":popover-open"))
  );
}

function morphNode(old, next) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== next.nodeValue) old.nodeValue = next.nodeValue;
    return;
  }
  // The next run's output can wait until the reader has done with this one's.
  if (old.dataset.showing !== next.dataset.showing && old.querySelector("run-log")?.beingRead) return;
  const isControl = old.matches("input, select, textarea");
  const { value, checked } = isControl && edited.has(old) ? old : next;
  morphAttributes(old, next);
  if (!next.hasAttribute("data-keep")) morphChildren(old, next);
  if (!isControl) return;
  if (old.matches("[type=checkbox], [type=radio]")) old.checked = checked;
  else if (old.value !== value) old.value = value;
}

function morphAttributes(old, next) {
  for (const name of old.getAttributeNames()) {
    if (!next.hasAttribute(name) && !BROWSER_OWNED.has(name)) old.removeAttribute(name);
  }
  for (const { name, value } of next.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
}
