// Marks a form that the browser itself is posting, as htmx marks its own, until the next page comes.
import { on } from "./events.js";

document.addEventListener("submit", ({ target: form, submitter, defaultPrevented }) => {
  if (defaultPrevented || form.method !== "post") return;
  form.classList.add("htmx-request");
  submitter?.setAttribute("aria-busy", "true");
});

// The second half of a double click would post it again.
on("click", "form.htmx-request [aria-busy]", (_, event) => event.detail > 1 && event.preventDefault());

// Back brings a page out of the browser's cache just as it was left.
addEventListener("pageshow", () => {
  for (const button of document.querySelectorAll("button[aria-busy]")) {
    button.removeAttribute("aria-busy");
    button.form.classList.remove("htmx-request");
  }
});
