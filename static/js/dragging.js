// Rows of a form are reordered by their handles, and operations are picked from a list beside it.
import { on } from "./events.js";
import { reshape } from "./forms.js";

let dragged;

on("dragstart", "[data-handle], [data-pick]", (source, { dataTransfer }) => {
  dragged = source.closest(".item-card, [data-pick]");
  dataTransfer.setData("text/plain", "");
  dataTransfer.setDragImage(dragged, 16, 16);
});

function clearMarks() {
  for (const card of document.querySelectorAll("[data-drop]")) delete card.dataset.drop;
}

on("dragend", "body", () => {
  dragged = undefined;
  clearMarks();
});

const siblingAt = ({ target }) =>
  [...dragged.parentElement.querySelectorAll(":scope > .item-card")].find(
    (card) => card !== dragged && card.contains(target),
  );
const sideOf = (card) =>
  dragged.compareDocumentPosition(card) & Node.DOCUMENT_POSITION_FOLLOWING ? "after" : "before";

on("dragover", "form[data-spec-form]", (_, event) => {
  if (!dragged) return;
  clearMarks();
  const card = siblingAt(event);
  if (card) card.dataset.drop = sideOf(card);
  if (card || dragged.dataset.pick) event.preventDefault();
});

on("drop", "form[data-spec-form]", (form, event) => {
  if (!dragged) return;
  event.preventDefault();
  if (dragged.dataset.pick) return pick([dragged]);
  const card = siblingAt(event);
  // Each row holds its own entry in the order, so the form's data follows.
  card?.[sideOf(card)](dragged);
  reshape(form, "show");
});

const picks = () => [...document.querySelectorAll("[data-pick]")];

function pick(items) {
  const names = items.map((item) => item.dataset.pick);
  for (const item of items) item.querySelector("input").checked = false;
  reshape(document.querySelector("form[data-spec-form]"), `pick operations ${JSON.stringify(names)}`);
}

on("dblclick", "[data-pick]", (item) => pick([item]));
on("click", "[data-add-picks]", () => pick(picks().filter((item) => item.querySelector(":checked"))));
on("input", "[data-find-picks]", ({ value }) => {
  for (const item of picks()) item.hidden = !item.dataset.pick.toLowerCase().includes(value.toLowerCase());
});
