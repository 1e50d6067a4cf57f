// Shows what the address says, and keeps the keyboard focus where its user expects it.

/** @import { View } from "./types.js" */
import { chosenComponent, componentList } from "./components.js";
import { connectControls, updateControls } from "./controls.js";
import { app } from "./data.js";
import { details } from "./details.js";
import { byId, grouped, h } from "./dom.js";
import { findingsView } from "./findings.js";
import { eventsView, searchView, testsView } from "./lists.js";
import { pairsView } from "./matrix.js";
import { overviewView } from "./overview.js";
import { interfaceView } from "./pictures.js";
import { href, readRoute, route } from "./route.js";

/** @type {{ id: string, title: string, render: () => View, measure?: "events" | "pairs", count?: () => number }[]} */
const TABS = [
  { id: "", title: "Overview", render: () => (route.q ? searchView() : overviewView()) },
  { id: "interface", title: "Interface", render: interfaceView, measure: "events" },
  { id: "pairs", title: "Pairs", render: pairsView, measure: "pairs" },
  { id: "events", title: "Events", render: eventsView, count: () => app().events.length },
  { id: "tests", title: "Tests", render: testsView, count: () => app().tests.length },
  {
    id: "findings",
    title: "Findings",
    render: findingsView,
    count: () => app().findings.reduce((sum, { entries }) => sum + entries.length, 0),
  },
];

/** @type {{ key: string, q?: string, selection: string, view?: View }} */
let onScreen = { key: "", selection: "" };
/** @type {Element | null} What had the focus before the details took it. */
let detailsOpener = null;

function show() {
  readRoute();
  const tab = TABS.find(({ id }) => id === route.view) ?? TABS[0];
  const component = tab.measure && chosenComponent().name;
  // Links must keep a component that was only implied.
  if (component && !route.q && !route.gaps) route.component = component;
  const key = JSON.stringify([app().name, tab.id, component, route.q, route.gaps]);
  const selection = JSON.stringify([route.event, route.next, route.test]);
  const focused = document.activeElement;

  const view = (key === onScreen.key && onScreen.view) || showView(tab);
  showDetails();
  view.select?.();
  updateControls(route.q !== onScreen.q);
  if (onScreen.view) moveFocus(focused, selection !== onScreen.selection);
  onScreen = { key, q: route.q, selection, view };
}

/** @param {(typeof TABS)[number]} chosen */
function showView(chosen) {
  const links = TABS.map((tab) => {
    const count = tab.count && h("span", { class: "count" }, grouped(tab.count()));
    const link = { href: href({ view: tab.id }), "aria-current": tab === chosen && "page" };
    return h("a", link, tab.title, count);
  });
  byId("tabs").replaceChildren(...links);
  byId("components").replaceChildren(...(chosen.measure ? componentList(chosen.measure) : []));
  byId("components").hidden = !chosen.measure || app().components.length < 2;
  const view = chosen.render();
  byId("view").replaceChildren(view.element);
  byId("view").scrollTo(0, 0);
  document.title = `${chosen.title} · ${app().name} · eventcov`;
  return view;
}

function showDetails() {
  const content = details();
  byId("details").hidden = !content;
  byId("selection").replaceChildren(content ?? "");
  byId("details").scrollTo(0, 0);
  for (const link of byId("view").querySelectorAll("[data-event], [data-test]")) {
    const [event, test] = [link.getAttribute("data-event"), link.getAttribute("data-test")];
    link.ariaCurrent = event === route.event || test === route.test ? "true" : null;
  }
}

/**
 * @param {Element | null} focused what had the focus before the page changed
 * @param {boolean} selected whether the selection changed
 */
function moveFocus(focused, selected) {
  const isOpen = !byId("details").hidden;
  const isLost = !focused?.isConnected || (!isOpen && byId("details").contains(focused));
  if (isOpen && selected && !focused?.closest(".matrix")) {
    if (!isLost) detailsOpener = focused;
    byId("details").focus();
  } else if (isLost) {
    const back = detailsOpener?.isConnected
      ? detailsOpener
      : byId("view").querySelector("td[tabindex]");
    (selected && back instanceof HTMLElement ? back : byId("view")).focus();
  }
}

connectControls();
addEventListener("hashchange", show);
show();
