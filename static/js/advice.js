// The forecast's advice beside a job's form. It takes longer than the preview, so it waits longer.
import { on } from "./events.js";
import { panelFor } from "./forms.js";

const REST_MS = 700;
const askSoon = panelFor("advice", REST_MS);

on("input", "form[data-spec-form]", askSoon);
on("click", "[data-edit]", (button) => askSoon(button.form));
askSoon(document.querySelector("form[data-spec-form]"));
