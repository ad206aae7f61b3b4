// <log-search> has the server search all of a log, and takes its <run-log> from match to match.
const TYPING_MS = 250;

customElements.define(
  "log-search",
  class extends HTMLElement {
    connectedCallback() {
      if (this.input) return;
      this.input = this.querySelector("input");
      this.count = this.querySelector("output");
      this.buttons = this.querySelectorAll("button");
      this.input.addEventListener("input", () => {
        this.found = null;
        clearTimeout(this.timer);
        this.timer = setTimeout(() => this.search(), TYPING_MS);
      });
      this.input.addEventListener("keydown", (event) => {
        if (event.key === "Enter") this.move(event.shiftKey ? -1 : 1);
      });
      for (const button of this.buttons) {
        button.addEventListener("click", () => this.move(Number(button.dataset.by)));
      }
      document.addEventListener("keydown", (event) => {
        if (event.key !== "/" || event.target.closest("input, textarea, select, dialog")) return;
        event.preventDefault();
        this.input.focus();
        this.input.select();
      });
    }

    get log() {
      return document.getElementById(this.dataset.log);
    }

    async search(index = 0) {
      clearTimeout(this.timer);
      const wanted = this.input.value;
      this.count.value = wanted && "Searching…";
      const answer = wanted ? await this.log.read({ find: wanted }).catch(() => null) : { found: [] };
      if (wanted !== this.input.value) return;
      if (!answer) return void (this.count.value = "Search failed");
      Object.assign(this, { found: answer.found, hasMore: answer.has_more });
      for (const button of this.buttons) button.hidden = this.found.length < 2;
      this.log.showMatches(wanted);
      if (this.found.length) this.show(index);
      else this.count.value = wanted && "No match";
    }

    move(by) {
      if (!this.found?.length) return this.search();
      // A running log may have more matches by now.
      const isPastLast = this.index + by === this.found.length;
      return isPastLast && !this.log.ended ? this.search(this.index + by) : this.show(this.index + by);
    }

    show(index) {
      this.index = (index + this.found.length) % this.found.length;
      this.count.value = `${this.index + 1} of ${this.found.length}${this.hasMore ? "+" : ""}`;
      this.log.goTo(this.found[this.index]);
    }
  },
);
