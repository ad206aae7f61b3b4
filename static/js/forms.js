// Spec forms: the server reshapes them (add, remove, reorder, another kind) and previews them.
import { on } from "./events.js";
import { markSent } from "./morph.js";

const PREVIEW_AFTER_MS = 200;
let pendingPreview;
let reshaping = Promise.resolve();

export function post(form, target, values) {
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

function preview(form) {
  const target = document.querySelector("[data-preview]");
  if (!target) return;
  clearTimeout(pendingPreview);
  pendingPreview = setTimeout(
    () => post(form, target, { _show: "preview" }).catch(() => {}),
    PREVIEW_AFTER_MS,
  );
}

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
