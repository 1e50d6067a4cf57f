// The pictures of a component, its menus and its windows, with their events outlined.

/** @import { PairState, ScopeView, View } from "./types.js" */
import { chosenComponent } from "./components.js";
import { app, eventNamed, followers, isShown, stateOf } from "./data.js";
import { h, isolated } from "./dom.js";
import { EVENT_STATES, heading, hint, legend, mark, nothing } from "./marks.js";
import { arrange } from "./outlines.js";
import { href, route } from "./route.js";

const SCOPE_KINDS = { root: "main window", dialog: "dialog", menu: "menu", window: "window" };

/** @type {Record<PairState, string>} */
const FOLLOWER_STATES = {
  written: "Followed",
  generated: EVENT_STATES.generated,
  missed: "Never followed",
  blocked: "Blocked",
  excluded: "Excluded",
  impossible: "Impossible",
};

/** @returns {View} */
export function interfaceView() {
  const component = chosenComponent("events");
  const scopes = component.scopes.map((index) => app().scopes[index]);
  const shown = scopes.filter(({ events }) => events.some(isShown));
  const [caption, key] = [hint(), h("div", { class: "key" })];
  const element = h(
    "div",
    {},
    heading(isolated(component.name), caption),
    key,
    app().picturesNote && hint(app().picturesNote),
    shown.length > 0 ? h("div", { class: "scopes" }, shown.map(scopeCard)) : nothing("events"),
  );
  const select = () => {
    showFollowers(element, caption, key);
    // The one that was clicked may be a later row of a list.
    const selected =
      element.querySelector("[aria-current]:focus") ?? element.querySelector("[aria-current]");
    selected?.scrollIntoView({ block: "nearest" });
  };
  return { element, select };
}

/**
 * While an event is selected, the others show whether they have followed it.
 * @param {HTMLElement} view
 * @param {HTMLElement} caption
 * @param {HTMLElement} key
 */
function showFollowers(view, caption, key) {
  const { events } = app();
  const selected = eventNamed(route.event);
  const states = selected === undefined ? undefined : followers(events[selected]);
  for (const spot of view.querySelectorAll(".spot")) {
    const index = eventNamed(spot.getAttribute("data-event") ?? "") ?? 0;
    const own = stateOf(events[index]);
    const pair = index === selected ? undefined : states?.[index];
    const label = pair ? FOLLOWER_STATES[pair] : EVENT_STATES[own];
    spot.ariaCurrent = events[index].id === (route.next || route.event) ? "true" : null;
    spot.className = `spot ${pair ?? own}`;
    spot.setAttribute("title", `${events[index].id}\n${label}`);
    spot.setAttribute("aria-label", `${events[index].name}: ${label}`);
  }
  const after = selected === undefined ? [] : ["What came after ", isolated(events[selected].name)];
  caption.replaceChildren(...after);
  key.replaceChildren(legend(states ? FOLLOWER_STATES : EVENT_STATES));
}

/** @param {ScopeView} scope */
function scopeCard(scope) {
  const states = scope.events.map((index) => stateOf(app().events[index]));
  const counting = states.filter((state) => state !== "excluded");
  const performed = counting.filter((state) => state === "covered" || state === "partial");
  const outlines = arrange(scope.picture?.outlines.filter(([event]) => isShown(event)) ?? []);
  const outlined = new Set(outlines.map(({ event }) => event));
  const others = scope.events.filter((index) => !outlined.has(index) && isShown(index));
  const tiles = others.map((index) => h("li", {}, spot(index, true)));
  const width = scope.picture && app().images[scope.picture.image].size[0];
  const lacking = scope.picture ? "Not outlined" : "No picture";
  return h(
    "section",
    { class: "card scope", style: width && `--width:${width}px` },
    h(
      "div",
      { class: "title" },
      h("h2", {}, isolated(scope.title)),
      hint(SCOPE_KINDS[scope.kind]),
      h(
        "p",
        { class: "hint", title: "Events performed" },
        `${performed.length}/${counting.length} events`,
      ),
    ),
    scope.picture && picture(scope, scope.picture.image, outlines),
    others.length > 0 && [!app().picturesNote && hint(lacking), h("ul", { class: "tiles" }, tiles)],
  );
}

/**
 * @param {ScopeView} scope
 * @param {number} image
 * @param {ReturnType<typeof arrange>} outlines
 */
function picture(scope, image, outlines) {
  const { url, size } = app().images[image];
  const seen = new Set();
  /** @param {(typeof outlines)[number]} outline */
  const outline = ({ event, rect, layer, surrounds }) => {
    const [left, top, width, height] = rect.map((length, at) => (100 * length) / size[at % 2]);
    const link = spot(event, false);
    link.toggleAttribute("data-surrounds", surrounds);
    link.style.cssText = `left:${left}%;top:${top}%;width:${width}%;height:${height}%;z-index:${layer}`;
    // The rows of a list are one event, and one stop for the keyboard.
    if (seen.has(event)) link.tabIndex = -1;
    seen.add(event);
    return link;
  };
  const alt = `The ${SCOPE_KINDS[scope.kind]} ${scope.title}, as a test saw it`;
  return h(
    "div",
    { class: "picture" },
    h("img", { src: url, alt, width: size[0], height: size[1] }),
    outlines.map(outline),
  );
}

/**
 * @param {number} index
 * @param {boolean} labelled
 */
function spot(index, labelled) {
  const { id, name } = app().events[index];
  const link = { class: "spot", href: href({ event: id }), "data-event": id };
  return h("a", link, mark(""), labelled && isolated(name));
}
