// Menus are native popovers; this places one by its button, gives it the arrow keys and closes it.
import { on, stepThrough } from "./events.js";

const GAP = 4;

const buttonOf = (menu) => document.querySelector(`[popovertarget="${menu.id}"]`);

function place(menu) {
  const button = buttonOf(menu).getBoundingClientRect();
  const { clientWidth, clientHeight } = document.documentElement;
  const below = button.bottom < clientHeight * 0.6;
  menu.style.maxHeight = `${(below ? clientHeight - button.bottom : button.top) - 2 * GAP}px`;
  menu.style.right = `${Math.max(GAP, clientWidth - button.right)}px`;
  menu.style.top = below ? `${button.bottom + GAP}px` : "auto";
  menu.style.bottom = below ? "auto" : `${clientHeight - button.top + GAP}px`;
}

on("beforetoggle", ".menu", place);
on("click", ".menu button", (item) => item.closest(".menu").hidePopover());
document.addEventListener("keydown", (event) => {
  const menu = document.querySelector(".menu:popover-open");
  if (menu) stepThrough([buttonOf(menu), ...menu.querySelectorAll("a, button")], event);
});
document.addEventListener("focusin", ({ target }) => {
  const menu = document.querySelector(".menu:popover-open");
  // Safari does not focus a button that is clicked, but `main`, which holds it.
  if (menu && !menu.contains(target) && !target.contains(buttonOf(menu))) menu.hidePopover();
});
for (const type of ["scroll", "resize", "htmx:afterSwap"]) {
  addEventListener(type, () => document.querySelectorAll(".menu:popover-open").forEach(place), true);
}
