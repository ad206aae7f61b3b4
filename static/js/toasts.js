import { on } from "./events.js";

const SHOWN_MS = 6000;

// Good news leaves by itself, unless it is being read; bad news waits to be dismissed.
customElements.define(
  "toast-message",
  class extends HTMLElement {
    connectedCallback() {
      if (this.matches(".tone-bad")) return;
      this.timer = setInterval(() => this.matches(":hover, :focus-within") || this.remove(), SHOWN_MS);
    }

    disconnectedCallback() {
      clearInterval(this.timer);
    }
  },
);

on("click", "toast-message button", (button) => button.closest("toast-message").remove());

export function toastFailure() {
  const toast = document.getElementById("failure-toast").content.cloneNode(true);
  document.getElementById("toasts").replaceChildren(toast);
}
