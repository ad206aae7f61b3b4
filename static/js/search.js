// Ctrl-K opens the search. The arrow keys move through its hits, and Enter opens one.
import { on, stepThrough } from "./events.js";

const dialog = document.getElementById("search");
const input = dialog.querySelector("input");

function open() {
  if (!dialog.open) dialog.showModal();
  input.focus();
  input.select();
  htmx.trigger(input, "rota:opened");
}

on("click", "[data-open-search]", open);
document.addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.key !== "k") return;
  event.preventDefault();
  open();
});

// A click on the dialog itself, and on nothing in it, is one on its backdrop.
dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
addEventListener("pagehide", () => dialog.close());

dialog.addEventListener("keydown", (event) => {
  if (stepThrough([input, ...dialog.querySelectorAll("a")], event)) return;
  if (event.target.matches("a") && (event.key.length === 1 || event.key === "Backspace")) {
    input.focus();
  }
});
