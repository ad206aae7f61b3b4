// <run-log> appends a run's output from where it left off. It opens at the end, and follows the
// end unless the reader has scrolled away from it.
import { refresh } from "./live.js";

const NEAR_END_PX = 24;

customElements.define(
  "run-log",
  class extends HTMLElement {
    connectedCallback() {
      if (this.output) return;
      this.output = this.querySelector("pre");
      this.earlier = this.querySelector("[data-earlier]");
      this.follow = this.querySelector("[data-follow]");
      this.output.addEventListener("scroll", () => (this.follow.hidden = this.atEnd));
      this.follow.addEventListener("click", () => this.goToEnd());
      this.earlier.addEventListener("click", () => this.showEarlier());
      refresh(this);
    }

    get atEnd() {
      const { scrollHeight, scrollTop, clientHeight } = this.output;
      return scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
    }

    get beingRead() {
      const selection = getSelection();
      return !this.atEnd || (!selection.isCollapsed && this.contains(selection.anchorNode));
    }

    async fetchMore() {
      if (this.ended) return;
      const log = await this.read(this.attempt ? { attempt: this.attempt, after: this.end } : {});
      const following = !this.beingRead;
      if (log.attempt !== this.attempt || log.start > this.end) {
        // Another attempt, or more output than is worth catching up on: start again at the end.
        this.output.replaceChildren();
        this.start = log.start;
      }
      Object.assign(this, { attempt: log.attempt, end: log.end, ended: log.ended });
      if (log.text) this.output.append(piece(log.text));
      this.output.dataset.empty = log.when_empty;
      this.earlier.hidden = !this.start;
      if (following) this.goToEnd();
      this.follow.hidden = this.atEnd;
    }

    async showEarlier() {
      const before = this.start;
      const log = await this.read({ attempt: this.attempt, before });
      if (before !== this.start) return;
      const fromEnd = this.output.scrollHeight - this.output.scrollTop;
      this.output.prepend(piece(log.text));
      this.output.scrollTop = this.output.scrollHeight - fromEnd;
      this.start = log.start;
      this.earlier.hidden = !this.start;
    }

    async read(query) {
      const address = new URL(this.dataset.source, location);
      for (const [name, value] of Object.entries(query)) address.searchParams.set(name, value);
      const response = await fetch(address, {
        headers: { "HX-Request": "true" },
        signal: AbortSignal.timeout(htmx.config.timeout),
      });
      if (!response.ok) throw new Error(`The log was refused with ${response.status}.`);
      return response.json();
    }

    goToEnd() {
      this.output.scrollTop = this.output.scrollHeight;
    }
  },
);

// A text node, so that markup stays text. Browsers draw nothing for NUL, so it gets its symbol.
const piece = (text) => document.createTextNode(text.replaceAll("\0", "␀"));
