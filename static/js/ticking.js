// <ticking-time at="..."> counts up from a past instant, or with `until` down to a coming one.

// The server's clock decides when things run, and this machine's may differ.
const loadedAt = performance.getEntriesByType("navigation")[0].responseStart + performance.timeOrigin;
const skew = Date.parse(document.body.dataset.now) - loadedAt;
const UNITS = [["d", 86400, Infinity], ["h", 3600, 24], ["m", 60, 60], ["s", 1, 60]];

function span(seconds) {
  const parts = UNITS.map(([unit, size, cycle]) => `${Math.floor(seconds / size) % cycle}${unit}`);
  const first = UNITS.findIndex(([, size]) => seconds >= size);
  return first < 0 ? "0s" : parts.slice(first, first + 2).join(" ");
}

function tick(element) {
  const ahead = (Date.parse(element.getAttribute("at")) - Date.now() - skew) / 1000;
  const countdown = ahead > 0 ? `in ${span(Math.ceil(ahead))}` : "due now";
  const text = element.hasAttribute("until") ? countdown : span(-ahead);
  if (element.textContent !== text) element.textContent = text;
}

customElements.define(
  "ticking-time",
  class extends HTMLElement {
    connectedCallback() {
      tick(this);
    }
  },
);
setInterval(() => document.hidden || document.querySelectorAll("ticking-time").forEach(tick), 1000);
