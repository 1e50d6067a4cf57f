// The lists of events and of tests, and the results of a search.

/** @import { Test, View } from "./types.js" */
import { app, isShown, pairTally, stateOf } from "./data.js";
import { counted, grouped, h, isolated } from "./dom.js";
import { findingCards } from "./findings.js";
import {
  EVENT_STATES,
  badge,
  card,
  eventLink,
  heading,
  hint,
  longTable,
  nothing,
  testLink,
} from "./marks.js";
import { matches, route } from "./route.js";

/** With the filter on, those that no test performed come first: most others lack some pair. */
function shownEvents() {
  const { events } = app();
  const shown = [...events.keys()].filter(isShown);
  const rank = (/** @type {number} */ at) => ["generated", "never"].indexOf(stateOf(events[at]));
  return route.gaps ? shown.sort((a, b) => rank(b) - rank(a)) : shown;
}

/** With the filter on, the tests that failed: they leave the gaps that they were to close. */
const shownTests = () =>
  app().tests.filter((test) => matches(test.name) && (!route.gaps || test.failed));

/** @returns {View} */
export function eventsView() {
  const events = shownEvents();
  const title = heading(
    "Events",
    hint(`${grouped(events.length)} of ${grouped(app().events.length)}`),
  );
  return tableView(title, eventTable(events));
}

/** @returns {View} */
export function testsView() {
  const tests = shownTests();
  const title = heading(
    "Tests",
    hint(`${grouped(tests.length)} of ${grouped(app().tests.length)}`),
  );
  return tableView(title, testTable(tests));
}

/**
 * @param {HTMLElement} title
 * @param {HTMLElement} table
 * @returns {View}
 */
function tableView(title, table) {
  /** @type {Element | null} */
  let selected = null;
  const select = () => {
    const current = table.querySelector("[aria-current]");
    // Back finds the same selection, which the reader may have scrolled away from.
    if (current !== selected) current?.scrollIntoView({ block: "nearest" });
    selected = current;
  };
  const element = h("div", { class: "column" }, title, h("div", { class: "card" }, table));
  return { element, select };
}

/** @returns {View} */
export function searchView() {
  const [events, tests] = [shownEvents(), shownTests()];
  const cards = [
    events.length > 0 ? card(counted(events.length, "event"), eventTable(events)) : [],
    tests.length > 0 ? card(counted(tests.length, "test"), testTable(tests)) : [],
    findingCards(),
  ].flat();
  const element = h(
    "div",
    { class: "column" },
    heading("Search"),
    cards.length > 0 ? cards : nothing("events, tests or findings"),
  );
  return { element };
}

/** @param {number[]} indexes */
function eventTable(indexes) {
  if (indexes.length === 0) return nothing("events");
  const hasSource = app().events.some(({ source }) => source);
  const columns = [
    "Event",
    "State",
    "Kind",
    "Count",
    "Tests",
    "Pairs",
    ...(hasSource ? ["Source"] : []),
  ];
  return longTable("events", columns, indexes, (index) => {
    const event = app().events[index];
    const { covered, total } = pairTally(event);
    return [
      eventLink(index),
      EVENT_STATES[stateOf(event)],
      event.kind,
      grouped(event.count),
      grouped(event.tests[0]),
      total > 0 ? `${grouped(covered)}/${grouped(total)}` : "–",
      ...(hasSource ? [h("code", {}, isolated(event.source?.place ?? ""))] : []),
    ];
  });
}

/** @param {Test[]} tests */
function testTable(tests) {
  if (tests.length === 0) return nothing(route.gaps ? "failed tests" : "tests", "");
  return longTable(
    "tests",
    ["Test", "Result", "Origin", "Steps", "Covers alone"],
    tests,
    (test) => [
      testLink(test.name),
      testResult(test),
      test.origin,
      grouped(test.steps),
      grouped(test.aloneTotal),
    ],
  );
}

/** @param {Test} test */
export const testResult = ({ failed }) =>
  failed ? badge("never", "Failed") : badge("covered", "Passed");
