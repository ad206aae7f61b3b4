// Spec forms: the server reshapes them (add, remove, reorder, another kind) and previews them.
import { on } from "./events.js";
import { markSent } from "./morph.js";

const PREVIEW_AFTER_MS = 200;
let reshaping = Promise.resolve();

function post(form, target, values) {
  const options = { source: target, target, swap: "morph" };
  const body = new FormData(form);
  for (const [name, value] of Object.entries(values)) body.set(name, value);
  return htmx.ajax("POST", form.getAttribute("action"), { ...options, values: body });
}

// In turn, since each edit starts from the form that the one before it left.
export function reshape(form, edit) {
  reshaping = reshaping.then(async () => {
    const fields = form.querySelector("[data-fields]");
    const before = new Set(form.elements);
    const focused = document.activeElement;
    markSent(form);
    await post(form, fields, { _edit: edit }).catch(() => {});
    const added = [...form.elements].find(
      (control) => !before.has(control) && control.matches("input:not([type=hidden]), textarea"),
    );
    if (edit.startsWith("add ") && document.activeElement === focused) added?.focus();
    if (!focused.isConnected && document.activeElement === document.body) {
      document.getElementById(`add-${edit.split(" ")[1]}`)?.focus();
    }
    preview(form);
  });
}

// Keeps a panel beside the form up to date: after a rest in the typing, and one request at a time.
// htmx has a queue of its own, but forgets it when the answer before is morphed in.
export function panelFor(name, restMs) {
  const panel = () => document.querySelector(`[data-${name}]`);
  let [pending, asking, queued] = [undefined, Promise.resolve(), false];

  function ask(form) {
    if (queued) return;
    queued = true;
    asking = asking.then(() => {
      queued = false;
      return form.isConnected && post(form, panel(), { _show: name }).catch(() => {});
    });
  }

  return (form) => {
    if (!panel()) return;
    clearTimeout(pending);
    pending = setTimeout(() => ask(form), restMs);
  };
}

const preview = panelFor("preview", PREVIEW_AFTER_MS);

on("click", "[data-edit]", (button) => reshape(button.form, button.dataset.edit));
on("change", "[data-reshapes]", (control) => reshape(control.form, control.dataset.reshapes));
on("input", "form[data-spec-form]", preview);

on("click", "[data-trial] button", (button) => {
  const result = button.parentElement.querySelector("[role=status]");
  result.textContent = "Asking…";
  post(button.form, result, { _show: "trial" }).catch(() => result.replaceChildren());
});
// The answer was to what the form held before.
on("input", "form[data-spec-form]", (form) => form.querySelector("[data-trial] [role=status]")?.replaceChildren());

// A suggestion beside the form puts its value into the input that it names.
on("click", "[data-fill]", (button) => {
  const input = document.getElementById(`field-${button.dataset.fill}`);
  input.closest("details")?.setAttribute("open", "");
  input.value = button.value;
  input.dispatchEvent(new Event("input", { bubbles: true }));
  input.focus();
});

// A list of suggestions shows only what matches the text, so typing should replace it.
on("focus", "input[list]", (input) => input.select());

document.querySelector("main [aria-invalid=true]")?.focus();
