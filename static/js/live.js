// Keeps live regions fresh. A region names its topics in `data-live`, and is fetched again from
// `data-source` (by default the page's own address) when one of them changes.
import "./morph.js";

const FALLBACK_SECONDS = 30;
const LEAST_REST_MS = 150;

const holds = new Set();
const states = new WeakMap();
const regions = () => [...document.querySelectorAll("[data-live]")];

function stateOf(region) {
  if (!states.has(region)) states.set(region, { stale: false, busy: false, at: Date.now() });
  return states.get(region);
}

// One request at a time: changes that arrive meanwhile cost one more, however many they are.
export async function refresh(region) {
  const state = stateOf(region);
  state.stale = true;
  if (state.busy) return;
  state.busy = true;
  while (state.stale && region.isConnected && !document.hidden && !holds.size) {
    state.stale = false;
    state.at = Date.now();
    // The connection notice speaks for a failure, and the fallback tries again.
    await fetchInto(region).catch(() => {});
    // Resting as long as the answer took eases off a server that is struggling.
    const rest = Math.max(LEAST_REST_MS, Date.now() - state.at);
    await new Promise((resume) => setTimeout(resume, rest));
  }
  state.busy = false;
}

function fetchInto(region) {
  if (region.fetchMore) return region.fetchMore();
  const source = region.dataset.source ?? location.pathname + location.search;
  // The server takes these in turns, and serves whatever else is asked for at once.
  const headers = { "Rota-Refresh": "true" };
  return htmx.ajax("GET", source, { source: region, target: region, swap: "morph", headers });
}

export function refreshTopics(topics) {
  for (const region of regions()) {
    if (region.dataset.live.split(" ").some((topic) => topics.includes(topic))) refresh(region);
  }
}

export function refreshAll() {
  regions().forEach(refresh);
}

// Until the function that it returns is called.
export function holdRefreshes() {
  const release = () => {
    holds.delete(release);
    refreshOverdue();
  };
  holds.add(release);
  return release;
}

// One that was already under way is made again afterwards.
document.addEventListener("htmx:beforeSwap", (event) => {
  if (!holds.size || !states.has(event.target)) return;
  event.preventDefault();
  stateOf(event.target).stale = true;
});

function refreshOverdue() {
  for (const region of regions()) {
    const { stale, busy, at } = stateOf(region);
    const patience = 1000 * (region.dataset.every ?? FALLBACK_SECONDS);
    if (!busy && (stale || Date.now() - at >= patience)) refresh(region);
  }
}

setInterval(refreshOverdue, 1000);
document.addEventListener("visibilitychange", refreshOverdue);
addEventListener("pageshow", (event) => {
  holds.clear();
  if (event.persisted) refreshAll();
});
