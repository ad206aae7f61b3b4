// Buttons that post to an action, whose answer is a confirmation dialog or a toast.
import { on } from "./events.js";
import { holdRefreshes, refreshAll } from "./live.js";
import { toastFailure } from "./toasts.js";

const dialog = document.getElementById("dialog");

document.addEventListener("htmx:configRequest", ({ detail }) => {
  // From the cookie, not the page: signing in again in another tab changes the token.
  detail.headers["X-CSRFToken"] = document.cookie.match(/(?:^|; )rota_csrf=([^;]*)/)?.[1];
});

on("htmx:afterSettle", "#dialog", (_, { target }) => {
  // A late answer for a part of it must not open it again.
  if (target !== dialog) return;
  if (!dialog.open) dialog.showModal();
  dialog.querySelector("[aria-invalid=true]")?.focus();
});
on("click", "[data-close-dialog]", () => dialog.close());

// A refresh may show what an action did before its answer comes. The answer would be lost with the
// button that asked, and a page that is deleting its own subject would say that it has gone.
document.addEventListener("htmx:beforeSend", ({ target, detail: { xhr } }) => {
  if (!target.matches("[hx-post]")) return;
  const release = holdRefreshes();
  xhr.addEventListener("loadend", () => xhr.getResponseHeader("HX-Redirect") || release());
});

document.addEventListener("rota:acted", () => {
  dialog.close();
  refreshAll();
});

for (const failure of ["htmx:responseError", "htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(failure, ({ target }) => {
    if (target.matches("[data-live], [data-preview]")) return;
    dialog.close();
    toastFailure();
  });
}
