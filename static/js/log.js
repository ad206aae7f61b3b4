// <run-log> holds a few pages of a run's output, and fetches more as the reader nears either edge.
// It opens at the end, or at the line in the address, and follows the end while the reader is there.
import { refresh } from "./live.js";
import { drawLine, markMatches } from "./log-lines.js";
import "./log-search.js";

// Not htmx's, which is still 0 when the first page is asked for.
const PATIENCE_MS = 40_000;
const NEAR_END_PX = 24;
const NEAR_EDGE_PX = 400;
const MOST_LINES = 2000;
const MOST_CHARACTERS = 200_000;

const linkedPosition = () => location.hash.match(/^#at-(\d{1,15})$/)?.[1];

class RunLog extends HTMLElement {
  // One change at a time, so that no answer lands on lines that it was not asked for.
  #work = Promise.resolve();
  #wanted = "";

  connectedCallback() {
    if (this.output) return;
    this.output = this.querySelector("[role=log]");
    this.toStart = this.querySelector("[data-start]");
    this.toEnd = this.querySelector("[data-follow]");
    this.output.addEventListener("scroll", () => this.#scrolled());
    this.output.addEventListener("click", (event) => this.#clicked(event));
    this.output.addEventListener("keydown", (event) => this.#pressed(event));
    this.toStart.addEventListener("click", () => this.goToStart());
    this.toEnd.addEventListener("click", () => this.goToEnd());
    if (this.#isOnItsPage) {
      addEventListener("hashchange", () => this.#followLink());
      this.#followLink();
    }
    refresh(this);
  }

  get beingRead() {
    const selection = getSelection();
    const isSelected = !selection.isCollapsed && this.contains(selection.anchorNode);
    return !this.#isAtEnd || isSelected;
  }

  fetchMore() {
    return this.#inTurn(async () => {
      if (this.end === undefined) return this.#showEnd();
      if (this.ended || this.hasLater) return;
      const page = await this.read({ after: this.end });
      const isFollowing = !this.beingRead;
      // More has come than is worth catching up on.
      if (page.attempt !== this.attempt || (isFollowing && page.has_later)) return this.#showEnd();
      if (!isFollowing && this.#isFull) this.hasLater = page.end > this.end;
      else this.#append(page);
      if (isFollowing) this.#scrollToEnd();
    });
  }

  goToStart() {
    this.output.focus({ preventScroll: true });
    return this.#inTurn(async () => {
      if (this.hasEarlier) this.#replace(await this.read({ after: 0 }));
      this.output.scrollTop = 0;
    });
  }

  goToEnd() {
    this.output.focus({ preventScroll: true });
    return this.#inTurn(() => (this.hasLater ? this.#showEnd() : this.#scrollToEnd()));
  }

  goTo(position) {
    return this.#inTurn(async () => {
      const isHere = position >= this.start && (position < this.end || !this.hasLater);
      if (!isHere) this.#replace(await this.read({ around: position }));
      const line = this.#lines.findLast((each) => each.position <= position) ?? this.#lines[0];
      if (!line) return;
      this.#mark(line);
      this.output.scrollTop = line.offsetTop - this.output.clientHeight / 3;
    });
  }

  showMatches(wanted) {
    this.#wanted = wanted;
    // The marked line's come first, in case there are too many to mark.
    markMatches([...(this.marked?.isConnected ? [this.marked] : []), ...this.#lines], wanted);
  }

  async read(query) {
    const address = new URL(this.dataset.source, location);
    if (this.attempt) address.searchParams.set("attempt", this.attempt);
    for (const [name, value] of Object.entries(query)) address.searchParams.set(name, value);
    const response = await fetch(address, {
      headers: { "HX-Request": "true" },
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    if (!response.ok) throw new Error(`The log was refused with ${response.status}.`);
    return response.json();
  }

  get #lines() {
    return [...this.output.children];
  }

  get #isOnItsPage() {
    return location.pathname === this.dataset.page;
  }

  get #below() {
    return this.output.scrollHeight - this.output.scrollTop - this.output.clientHeight;
  }

  get #isAtEnd() {
    return !this.hasLater && this.#below < NEAR_END_PX;
  }

  get #isFull() {
    // With room for a page to spare, so that what is being read is never dropped.
    const { childElementCount, textContent } = this.output;
    return childElementCount > 0.7 * MOST_LINES || textContent.length > 0.7 * MOST_CHARACTERS;
  }

  #inTurn(change) {
    // The connection notice speaks for a failure, and the next scroll or refresh tries again.
    this.#work = this.#work.then(change).then(() => this.#settle(), () => (this.isFilling = false));
    return this.#work;
  }

  #settle() {
    if (this.#wanted) this.showMatches(this.#wanted);
    this.#scrolled();
  }

  #scrolled() {
    this.toEnd.hidden = this.#isAtEnd;
    this.toStart.hidden = !this.hasEarlier && this.output.scrollTop < NEAR_EDGE_PX;
    if (this.isFilling || !this.isConnected || !this.#nearEdge()) return;
    this.isFilling = true;
    this.#inTurn(async () => {
      const edge = this.#nearEdge();
      if (edge) {
        const page = await this.read(edge);
        if (page.attempt !== this.attempt) this.#replace(page);
        else if ("before" in edge) this.#prepend(page);
        else this.#append(page);
      }
      this.isFilling = false;
    });
  }

  #nearEdge() {
    if (this.hasEarlier && this.output.scrollTop < NEAR_EDGE_PX) return { before: this.start };
    return this.hasLater && this.#below < NEAR_EDGE_PX ? { after: this.end } : null;
  }

  async #showEnd() {
    this.#replace(await this.read({}));
    this.#scrollToEnd();
  }

  #scrollToEnd() {
    this.output.scrollTop = this.output.scrollHeight;
  }

  #replace(page) {
    this.output.replaceChildren();
    Object.assign(this, { attempt: page.attempt, start: page.start, hasEarlier: page.has_earlier });
    this.#append(page);
  }

  #append(page) {
    // An unfinished line comes again, longer or drawn over.
    while (this.output.lastChild?.position >= page.start) this.output.lastChild.remove();
    this.output.append(...this.#draw(page));
    this.output.dataset.empty = page.when_empty;
    Object.assign(this, { end: page.end, hasLater: page.has_later, ended: page.ended });
    this.#keepingPlace(() => {
      if (this.#trim(() => this.output.firstChild)) {
        Object.assign(this, { start: this.output.firstChild.position, hasEarlier: true });
      }
    });
  }

  #prepend(page) {
    this.#keepingPlace(() => this.output.prepend(...this.#draw(page)));
    Object.assign(this, { start: page.start, hasEarlier: page.has_earlier });
    const dropped = this.#trim(() => this.output.lastChild);
    if (dropped) Object.assign(this, { end: dropped.position, hasLater: true });
  }

  // Returns the last line that it dropped.
  #trim(outermost) {
    let [characters, dropped] = [this.output.textContent.length, null];
    while (this.output.childElementCount > MOST_LINES || characters > MOST_CHARACTERS) {
      dropped = outermost();
      characters -= dropped.textContent.length;
      dropped.remove();
    }
    return dropped;
  }

  #keepingPlace(changeAbove) {
    const fromEnd = this.output.scrollHeight - this.output.scrollTop;
    changeAbove();
    const top = this.output.scrollHeight - fromEnd;
    // Setting it for nothing would stop a scroll that is under way.
    if (Math.abs(top - this.output.scrollTop) >= 1) this.output.scrollTop = top;
  }

  #draw(page) {
    const query = new URLSearchParams(this.#isOnItsPage ? location.search : "");
    query.set("attempt", this.attempt);
    const lines = page.lines.map((line) => drawLine(line, `${this.dataset.page}?${query}`));
    const again = lines.find((line) => line.position === this.marked?.position);
    if (again) (this.marked = again).ariaCurrent = "true";
    return lines;
  }

  #mark(line) {
    this.marked?.removeAttribute("aria-current");
    this.marked = line;
    line.ariaCurrent = "true";
  }

  #choose(line) {
    this.#mark(line);
    if (this.#isOnItsPage) history.replaceState(null, "", line.firstChild.href);
  }

  #followLink() {
    if (linkedPosition() === undefined) return;
    this.goTo(Number(linkedPosition())).then(() => this.scrollIntoView({ block: "nearest" }));
  }

  #clicked(event) {
    const isPlain = !(event.ctrlKey || event.metaKey || event.shiftKey);
    if (!(event.target.matches("a") && isPlain && this.#isOnItsPage)) return;
    event.preventDefault();
    this.#choose(event.target.parentNode);
  }

  #pressed(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const actions = {
      Home: () => this.goToStart(),
      End: () => this.goToEnd(),
      j: () => this.#move("nextSibling"),
      k: () => this.#move("previousSibling"),
    };
    if (!actions[event.key]) return;
    event.preventDefault();
    actions[event.key]();
  }

  #move(towards) {
    const firstInView = this.#lines.find((line) => line.offsetTop >= this.output.scrollTop);
    const line = this.marked?.isConnected ? this.marked[towards] : firstInView;
    if (!line) return;
    this.#choose(line);
    line.scrollIntoView({ block: "nearest" });
  }
}

customElements.define("run-log", RunLog);
