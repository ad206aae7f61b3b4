// Applies a list's filters as they change, keeping them in the address.
import { on } from "./events.js";
import { refresh } from "./live.js";

function apply(form) {
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  const sort = new URLSearchParams(location.search).get("sort");
  if (sort) query.set("sort", sort);
  history.replaceState(null, "", query.size ? `?${query}` : location.pathname);
  refresh(form.closest("[data-live]"));
}

on("input", "form.filters", apply);
on("submit", "form.filters", (form, event) => {
  event.preventDefault();
  apply(form);
});
on("click", "[data-fold-filters]", (button) => {
  button.ariaExpanded = button.ariaExpanded === "false";
});
