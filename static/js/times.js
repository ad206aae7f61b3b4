// A time of day is typed to any minute, picked from the quarter hours, or stepped with the arrows.
// A <datalist> would hide every time but the one that is already in the box.
import { on } from "./events.js";

const QUARTERS = 96;
// Found when needed, since a dialog brings its own.
const picker = () => document.getElementById("quarter-hours");
const twoDigits = (number) => String(number).padStart(2, "0");
const written = (quarter) => `${twoDigits(Math.floor(quarter / 4))}:${twoDigits(15 * (quarter % 4))}`;
const close = () => picker()?.hidePopover();

// A fraction when the time falls between two quarters.
function quarterOf(input) {
  const [, hour = 9, minute = 0] = input.value.match(/^\s*(\d{1,2})(?::(\d\d))?/) ?? [];
  return (hour * 4 + minute / 15) % QUARTERS;
}

function choose(input, text) {
  input.value = text;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

function open(input) {
  const list = picker();
  const options = Array.from({ length: QUARTERS }, (_, quarter) => {
    const option = document.createElement("div");
    Object.assign(option, { className: "nav-item", role: "option", textContent: written(quarter) });
    option.ariaSelected = option.textContent === input.value;
    return option;
  });
  list.replaceChildren(...options);
  list.showPopover();
  const box = input.getBoundingClientRect();
  const fitsBelow = box.bottom + list.offsetHeight < innerHeight;
  list.style.left = `${box.left + scrollX}px`;
  list.style.top = `${(fitsBelow ? box.bottom : box.top - list.offsetHeight) + scrollY}px`;
  list.scrollTop = options[Math.floor(quarterOf(input))].offsetTop - list.clientHeight / 3;
}

on("click", "input.widget-time", open);
on("input", "input.widget-time", close);
on("blur", "input.widget-time", close);
on("keydown", "input.widget-time", (input, event) => {
  if (event.key === "Escape") close();
  const now = quarterOf(input);
  const next = { ArrowDown: Math.floor(now) + 1, ArrowUp: Math.ceil(now) - 1 }[event.key];
  if (next === undefined) return;
  event.preventDefault();
  choose(input, written((next + QUARTERS) % QUARTERS));
});

// The focus stays in the box, which is how the choice finds it.
on("mousedown", "#quarter-hours", (_, event) => event.preventDefault());
on("click", "#quarter-hours [role=option]", (option) => choose(document.activeElement, option.textContent));
