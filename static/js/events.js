// Listens on the document, so that elements which a refresh brings in need no wiring.
export function on(type, selector, handle) {
  document.addEventListener(
    type,
    (event) => {
      const element = event.target.closest?.(selector);
      if (element) handle(element, event);
    },
    { capture: true },
  );
}

// Lets the up and down arrows move the focus round `stops`. Returns whether the key was one of them.
export function stepThrough(stops, event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return false;
  event.preventDefault();
  stops.at((stops.indexOf(document.activeElement) + step) % stops.length).focus();
  return true;
}
