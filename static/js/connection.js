// Hears topics on the socket, and says when the page can no longer be trusted to be current.
import { on } from "./events.js";
import { refreshAll, refreshTopics } from "./live.js";

// Leaving a page closes the socket too, and that deserves no notice.
const GRACE_MS = 1500;
let pendingNotice;

function say(trouble) {
  for (const notice of document.querySelectorAll("[data-trouble]")) {
    notice.hidden = notice.dataset.trouble !== trouble;
  }
}

const saying = (trouble) => document.querySelector(`[data-trouble=${trouble}]:not([hidden])`);

htmx.config.wsReconnectDelay = (tries) => Math.min(250 * 2 ** tries, 4000) * (0.5 + Math.random());

document.addEventListener("htmx:wsOpen", () => {
  clearTimeout(pendingNotice);
  pendingNotice = undefined;
  say(null);
  // Whatever changed while there was no socket was never announced.
  refreshAll();
});

document.addEventListener("htmx:wsClose", () => {
  pendingNotice ??= setTimeout(() => saying("signed-out") || say("offline"), GRACE_MS);
});

document.addEventListener("htmx:wsBeforeMessage", (event) => {
  event.preventDefault();
  refreshTopics(JSON.parse(event.detail.message).topics);
});

on("htmx:responseError", "body", (_, { detail, target }) => {
  if (detail.xhr.status === 401) say("signed-out");
  if (detail.xhr.status === 404 && target.matches("main")) say("gone");
});
