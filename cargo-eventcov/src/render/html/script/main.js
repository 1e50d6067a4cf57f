// Shows what the address says, and keeps the keyboard focus where its user expects it.

/** @import { Component, View } from "./types.js" */
import { chosenComponent, componentList } from "./components.js";
import { connectControls, updateControls } from "./controls.js";
import { app, findingCount } from "./data.js";
import { details } from "./details.js";
import { byId, grouped, h } from "./dom.js";
import { findingsView } from "./findings.js";
import { eventsView, searchView, testsView } from "./lists.js";
import { pairsView } from "./matrix.js";
import { overviewView } from "./overview.js";
import { Pane } from "./panes.js";
import { interfaceView } from "./pictures.js";
import { href, readRoute, route } from "./route.js";

/** @type {{ id: string, title: string, render: () => View, measure?: "events" | "pairs", count?: () => number }[]} */
const TABS = [
  { id: "", title: "Overview", render: () => (route.q ? searchView() : overviewView()) },
  { id: "interface", title: "Interface", render: interfaceView, measure: "events" },
  { id: "pairs", title: "Pairs", render: pairsView, measure: "pairs" },
  { id: "events", title: "Events", render: eventsView, count: () => app().events.length },
  { id: "tests", title: "Tests", render: testsView, count: () => app().tests.length },
  { id: "findings", title: "Findings", render: findingsView, count: findingCount },
];

const viewPane = new Pane(byId("view"), byId("view"));
const detailsPane = new Pane(byId("details"), byId("selection"));

/** @type {{ address: string, q?: string, selection: string } | undefined} */
let onScreen;
/** @type {Element | null} What had the focus before the details took it. */
let detailsOpener = null;

function show() {
  readRoute();
  const tab = TABS.find(({ id }) => id === route.view) ?? TABS[0];
  const component = tab.measure && chosenComponent(tab.measure);
  // Links must keep a component that was only implied.
  if (component) route.component = component.name;
  const address = href({ block: "" });
  const selection = JSON.stringify([route.event, route.next, route.test]);
  const focused = document.activeElement;

  // The panes change each other's size, so both places are noted before either changes.
  viewPane.notePlace();
  detailsPane.notePlace();
  if (address !== onScreen?.address) showNavigation(tab, component);
  byId("details").hidden = !route.event && !route.test;
  detailsPane.show(address + selection, () => ({ element: details() ?? h("div") }));
  const view = viewPane.show(address, tab.render);
  markSelection();
  updateControls(route.q !== onScreen?.q);
  view.select?.();
  if (onScreen) moveFocus(focused, selection !== onScreen.selection);
  onScreen = { address, q: route.q, selection };
}

/**
 * @param {(typeof TABS)[number]} chosen
 * @param {Component | undefined} component
 */
function showNavigation(chosen, component) {
  const links = TABS.map((tab) => {
    const count = tab.count && h("span", { class: "count" }, grouped(tab.count()));
    const link = { href: href({ view: tab.id }), "aria-current": tab === chosen && "page" };
    return h("a", link, tab.title, count);
  });
  byId("tabs").replaceChildren(...links);
  const list = chosen.measure && component ? componentList(chosen.measure, component) : [];
  byId("components").replaceChildren(...list);
  byId("components").hidden = !component || app().components.length < 2;
  byId("components").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  document.title = `${chosen.title} · ${app().name} · eventcov`;
}

function markSelection() {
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
  if (isOpen && selected && !(focused?.isConnected && focused.closest(".matrix"))) {
    if (!isLost) detailsOpener = focused;
    byId("details").focus({ preventScroll: true });
  } else if (isLost) {
    const back = detailsOpener?.isConnected
      ? detailsOpener
      : byId("view").querySelector("td[tabindex]");
    // A control that was rendered again has a successor with its id.
    const successor = focused?.id && document.querySelector(`#view #${focused.id}:enabled`);
    const target = successor || (selected && back);
    (target instanceof HTMLElement ? target : byId("view")).focus({ preventScroll: true });
  }
}

connectControls();
addEventListener("hashchange", show);
show();
