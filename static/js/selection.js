// Row checkboxes, the box that checks them all, and the buttons that act on them.
import { on, stepThrough } from "./events.js";

const boxes = () => [...document.querySelectorAll("[data-select-row]")];

function summarise() {
  const all = document.querySelector("[data-select-all]");
  const count = boxes().filter((box) => box.checked).length;
  if (all) {
    all.checked = count > 0 && count === boxes().length;
    all.indeterminate = count > 0 && !all.checked;
  }
  for (const bar of document.querySelectorAll("[data-selection]")) {
    bar.hidden = count === 0;
    const matching = bar.querySelector("[data-select-matching]");
    if (matching?.checked && !all.checked) tick(matching, false);
    bar.querySelector("output").value = matching?.checked ? "All" : count;
  }
}

// The event tells a refresh to leave the box as it is.
function tick(box, checked) {
  box.checked = checked;
  box.dispatchEvent(new Event("input"));
}

function selectAll(checked) {
  for (const box of boxes()) tick(box, checked);
  summarise();
}

on("change", "[data-select-all]", ({ checked }) => selectAll(checked));
on("change", "[data-select-matching]", () => selectAll(true));
on("change", "[data-select-row]", summarise);
// By Tab, the next box is a whole row away, and the buttons may be a whole page away.
on("keydown", "[data-select-row], [data-select-all]", (_, event) => {
  if (stepThrough([...document.querySelectorAll("[data-select-all]"), ...boxes()], event)) return;
  if (event.key !== "Enter") return;
  event.preventDefault();
  document.querySelector("[data-selection]:not([hidden]) :is(input, button)")?.focus();
});
on("htmx:afterSwap", "main", summarise);
addEventListener("pageshow", summarise);
