// Menus are native popovers; this places one by its button and closes it after a choice.
import { on } from "./events.js";

const GAP = 4;

function place(menu) {
  const button = document.querySelector(`[popovertarget="${menu.id}"]`).getBoundingClientRect();
  const { clientWidth, clientHeight } = document.documentElement;
  const below = button.bottom < clientHeight * 0.7;
  menu.style.right = `${Math.max(GAP, clientWidth - button.right)}px`;
  menu.style.top = below ? `${button.bottom + GAP}px` : "auto";
  menu.style.bottom = below ? "auto" : `${clientHeight - button.top + GAP}px`;
}

on("beforetoggle", ".menu", place);
on("click", ".menu button", (item) => item.closest(".menu").hidePopover());
for (const type of ["scroll", "resize", "htmx:afterSwap"]) {
  addEventListener(type, () => document.querySelectorAll(".menu:popover-open").forEach(place), true);
}
