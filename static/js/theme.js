import { on } from "./events.js";

const THEMES = ["system", "light", "dark"];
const page = document.documentElement.dataset;

function showName() {
  const label = document.querySelector("[data-theme-name]");
  if (label) label.textContent = page.theme;
}

on("click", "[data-next-theme]", () => {
  page.theme = THEMES[(THEMES.indexOf(page.theme) + 1) % THEMES.length];
  localStorage.setItem("rota-theme", page.theme);
  showName();
});
showName();
