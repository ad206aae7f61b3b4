// The forecast's advice beside a job's form. It takes longer than the preview, so it waits for a
// rest in the typing, and only one request is ever under way.
import { on } from "./events.js";
import { post } from "./forms.js";

const REST_MS = 700;
let pending;
let asking = Promise.resolve();
let queued = false;

function ask(form) {
  if (queued) return;
  queued = true;
  asking = asking.then(() => {
    queued = false;
    return post(form, document.querySelector("[data-advice]"), { _show: "advice" }).catch(() => {});
  });
}

function askSoon(form) {
  if (!document.querySelector("[data-advice]")) return;
  clearTimeout(pending);
  pending = setTimeout(() => ask(form), REST_MS);
}

on("input", "form[data-spec-form]", askSoon);
on("click", "[data-edit]", (button) => askSoon(button.form));
askSoon(document.querySelector("form[data-spec-form]"));
