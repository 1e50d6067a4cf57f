// The controls in the header, and the keys that work everywhere.

import { app, page } from "./data.js";
import { byId, h } from "./dom.js";
import { adjust, href, route } from "./route.js";

const searchBox = /** @type {HTMLInputElement} */ (byId("search"));
const gapsBox = /** @type {HTMLInputElement} */ (byId("gaps"));
const appChooser = /** @type {HTMLSelectElement} */ (byId("application"));
const themeChooser = /** @type {HTMLSelectElement} */ (byId("theme"));

const THEME_KEY = "eventcov-theme";
/** Browsers refuse to change the address many times a second. */
const TYPING_PAUSE_MS = 120;

export function connectControls() {
  let typing = 0;
  searchBox.addEventListener("input", () => {
    clearTimeout(typing);
    typing = window.setTimeout(() => adjust({ q: searchBox.value }), TYPING_PAUSE_MS);
  });
  gapsBox.addEventListener("change", () => adjust({ gaps: gapsBox.checked ? "1" : "" }));

  appChooser.append(...page.applications.map(({ name }) => h("option", { value: name }, name)));
  appChooser.hidden = page.applications.length < 2;
  appChooser.addEventListener("change", () => {
    location.hash = href({ app: appChooser.value, component: "" });
  });

  themeChooser.value = withStorage((storage) => storage.getItem(THEME_KEY)) ?? "light dark";
  document.documentElement.style.colorScheme = themeChooser.value;
  themeChooser.addEventListener("change", () => {
    document.documentElement.style.colorScheme = themeChooser.value;
    withStorage((storage) => storage.setItem(THEME_KEY, themeChooser.value));
  });

  byId("skip").addEventListener("click", () => byId("view").focus());
  byId("close").addEventListener("click", deselect);
  addEventListener("keydown", (event) => {
    if (event.target === searchBox || event.ctrlKey || event.metaKey) return;
    if (event.key === "Escape") deselect();
    if (event.key === "/") {
      event.preventDefault();
      searchBox.select();
      searchBox.focus();
    }
  });
}

/** @param {boolean} searchChanged */
export function updateControls(searchChanged) {
  if (searchChanged && searchBox.value !== route.q) searchBox.value = route.q ?? "";
  gapsBox.checked = Boolean(route.gaps);
  appChooser.value = app().name;
}

function deselect() {
  if (route.event || route.test) location.hash = href({});
}

/**
 * A page in a sandboxed frame, as some CI services show artifacts, has no storage.
 * @template T
 * @param {(storage: Storage) => T} action
 */
function withStorage(action) {
  try {
    return action(localStorage);
  } catch {
    return undefined;
  }
}
