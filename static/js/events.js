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
