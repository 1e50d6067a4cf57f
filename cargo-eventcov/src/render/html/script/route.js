// The view, the filters and the selection live in the address, so a link brings them all back.

/** @typedef {"app" | "view" | "component" | "q" | "gaps" | "event" | "next" | "test"} Key */
/** @typedef {Partial<Record<Key, string>>} Route */

/** @type {Route} */
export const route = {};

const UNSELECTED = { event: "", next: "", test: "" };
const KEYS = /** @type {const} */ ([
  "app",
  "view",
  "component",
  "q",
  "gaps",
  "event",
  "next",
  "test",
]);

export function readRoute() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  for (const key of KEYS) route[key] = parameters.get(key) ?? "";
}

/**
 * The address of the present view with some changes, and with no selection unless they make one.
 * @param {Route} changes
 */
export function href(changes) {
  const entries = Object.entries({ ...route, ...UNSELECTED, ...changes });
  return `#${new URLSearchParams(entries.filter(([, value]) => value))}`;
}

/**
 * Changes the route with no new entry in the history: for typing, and for the arrow keys.
 * @param {Route} changes
 */
export function adjust(changes) {
  location.replace(href({ ...route, ...changes }));
}

/**
 * Whether every word of the search is in one of the texts.
 * @param {(string | null | undefined)[]} texts
 */
export function matches(...texts) {
  if (!route.q) return true;
  const haystack = texts.join("\n").toLowerCase();
  const words = route.q.toLowerCase().split(/\s+/);
  return words.every((word) => haystack.includes(word));
}
