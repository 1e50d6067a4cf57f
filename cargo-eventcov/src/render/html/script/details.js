// The panel that tells all about the selected event, pair or test.

/** @import { PairState, Source, Test, Tests, UiEvent } from "./types.js" */
/** @import { Route } from "./route.js" */
/** @import { Child } from "./dom.js" */
import { hasPairs, hasShownPairs, shownAfter } from "./blocks.js";
import {
  app,
  entryFor,
  eventNamed,
  followers,
  gapOf,
  isGap,
  isShown,
  relatedFollowers,
  stateOf,
  stepsTo,
} from "./data.js";
import { counted, fillGradually, grouped, h, isolated, longList, prose } from "./dom.js";
import { testResult } from "./lists.js";
import {
  COUNTED,
  EVENT_STATES,
  PAIR_STATES,
  UNCOUNTED,
  badge,
  copyable,
  eventLink,
  hint,
  mark,
  sequenceLink,
  sourcePlace,
  testLink,
} from "./marks.js";
import { UNFILTERED, href, route } from "./route.js";

/** @type {[PairState, string][]} */
const FOLLOWER_GROUPS = [
  ["missed", "Never followed by"],
  ["blocked", "Blocked after it"],
  ["written", "Followed by"],
  ["generated", `Followed in ${UNCOUNTED}s by`],
  ["excluded", "Excluded after it"],
];

/** The content for the route's selection, if it has one. */
export function details() {
  if (!route.event && !route.test) return undefined;
  const test = app().tests.find(({ name }) => route.test && name === route.test);
  const [first, next] = [eventNamed(route.event), eventNamed(route.next)];
  if (test) return testDetails(test);
  if (first !== undefined && next !== undefined) return pairDetails(first, next);
  if (first !== undefined && !route.next) return eventDetails(first);
  return h("div", {}, h("h2", {}, "Not in this report"), hint("The link may be to an older one."));
}

/**
 * @param {Child} title
 * @param {Child[]} content
 */
const part = (title, ...content) => h("section", {}, h("h3", {}, title), ...content);

/**
 * A link to the selection in a view, unless it is on the screen there already.
 * @param {string} label
 * @param {Route} where
 * @param {boolean} passesFilters
 */
function showIn(label, where, passesFilters) {
  const target = href({ ...UNFILTERED, ...where, event: route.event, next: route.next });
  return !(route.view === where.view && passesFilters) && h("a", { href: target }, label);
}

/** @param {number} index */
function eventDetails(index) {
  const event = app().events[index];
  const [state, gap] = [stateOf(event), gapOf([index])];
  const isMissed = state === "never" || state === "generated";
  const generated =
    event.generatedCount > 0 && `, and ${counted(event.generatedCount, "time")} by ${UNCOUNTED}s`;
  return h(
    "div",
    {},
    hint(`Event · ${event.kind}`),
    h("h2", {}, isolated(event.name)),
    h("p", {}, h("code", {}, isolated(event.id))),
    h(
      "p",
      { class: "state" },
      badge(state, EVENT_STATES[state]),
      showIn("Show its picture", { view: "interface" }, isShown(index)),
      hasPairs(index) && showIn("Show its pairs", { view: "pairs" }, hasShownPairs(index)),
    ),
    event.excluded
      ? h("p", {}, prose(event.excluded))
      : hint(`Performed ${counted(event.count, "time")}`, generated),
    !isMissed && gap && h("p", { class: "relation" }, prose(`Recommended: ${gap.reason}`)),
    (isMissed || gap) && howToCover([index]),
    state !== "excluded" && followerParts(event),
    testsPart(event.tests),
    event.source && sourcePart("Source", event.source),
  );
}

/** @param {UiEvent} event */
function followerParts(event) {
  const { events } = app();
  /**
   * @param {string} title
   * @param {PairState[]} states
   * @param {(state: PairState) => boolean} belongs
   */
  const group = (title, states, belongs) => {
    /** @param {number} index */
    const chip = (index) => {
      const { id, name, scope } = events[index];
      const where = scope !== event.scope && h("small", {}, isolated(app().scopes[scope].title));
      const link = { href: href({ event: event.id, next: id }), title: id };
      return h("a", link, mark(states[index]), where, isolated(name));
    };
    const members = [...states.keys()].filter((index) => belongs(states[index]));
    const heading = `${title} (${grouped(members.length)})`;
    return members.length > 0 && part(heading, longList("chips", members, chip, 24));
  };
  const states = followers(event);
  const groups = FOLLOWER_GROUPS.filter(([state]) => !route.gaps || isGap(state));
  return [
    group("Related pairs to test", relatedFollowers(event), isGap),
    ...groups.map(([state, title]) => group(title, states, (other) => other === state)),
  ];
}

/**
 * @param {number} first
 * @param {number} next
 */
function pairDetails(first, next) {
  const { events, relations } = app();
  const [event, gap] = [events[first], gapOf([first, next])];
  const [direct, related] = [followers(event)[next], relatedFollowers(event)[next]];
  const isAcross = direct === "impossible" && related !== "impossible";
  const state = isAcross ? related : direct;
  const tests = event.pairTests?.[next];
  const why = {
    written: !tests && "This report is too large to name the tests of every pair.",
    generated: `No ${COUNTED} covers it.`,
    missed: "No test performs these two in a row.",
    blocked: entryFor(event.reasons, next),
    excluded: entryFor(event.reasons, next),
    impossible: gap
      ? "The model has no such pair, so it is in no figure."
      : "The model does not let the second follow the first directly, so no test is needed.",
  }[state];
  const relation = relations[entryFor(event.relations, next) ?? -1] ?? "they share state";
  const reason =
    related === "impossible" ? gap && `Recommended: ${gap.reason}` : `Related: ${relation}`;
  const inMatrix = { view: "pairs", related: isAcross ? "1" : "" };
  return h(
    "div",
    {},
    hint("Pair"),
    h("h2", {}, isolated(event.name), " → ", isolated(events[next].name)),
    h("ol", { class: "trail" }, h("li", {}, eventLink(first)), h("li", {}, eventLink(next))),
    h(
      "p",
      { class: "state" },
      !(gap && state === "impossible") && badge(state, PAIR_STATES[state]),
      state !== "impossible" &&
        showIn("Show in the matrix", inMatrix, shownAfter(first)[next] === 1),
    ),
    reason && h("p", { class: "relation" }, prose(reason)),
    why && hint(prose(why)),
    isAcross && hint("A menu lies between the two, so the pair is in no figure."),
    tests && testsPart(tests),
    // The model's steps to a blocked pair are those that the explorer took in vain.
    ((isGap(state) && state !== "blocked") || gap) && howToCover([first, next]),
    [...new Set([event, events[next]])].map(
      ({ name, source }) => source && sourcePart(["Source of ", isolated(name)], source),
    ),
  );
}

/** @param {number[]} subject an event or a pair */
function howToCover(subject) {
  const steps = stepsTo(subject);
  const why = gapOf(subject)?.reason ?? "nothing leads here from the start";
  if (!steps) return part("Steps", hint("None are known: ", prose(why), "."));
  const { events, skeleton } = app();
  const words = subject
    .map((index) => events[index].id)
    .join(" then ")
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  const name = (words ?? ["gap"]).join("_").replace(/^\d/, "_$&");
  const body = steps.map((index) => events[index].code).join("");
  const code = skeleton.beforeName + name + skeleton.beforeSteps + body + skeleton.tail;
  return [
    part("Steps that would cover it", stepList(steps)),
    part("Test skeleton", copyable(code)),
  ];
}

/** @param {number[]} steps */
function stepList(steps) {
  const list = h("ol", { class: "steps" });
  return h(
    "div",
    {},
    list,
    fillGradually(list, steps, (at) => h("li", {}, eventLink(at)), 50),
  );
}

/** @param {Tests} tests */
function testsPart([total, ...named]) {
  const list = longList("plain", named, (index) => testLink(app().tests[index].name), 8);
  const unnamed = total > named.length && hint(`and ${grouped(total - named.length)} more`);
  return total > 0 && part(`Tests (${grouped(total)})`, list, unnamed);
}

/**
 * @param {Child} title
 * @param {Source} source
 */
function sourcePart(title, { place, line, first, lines, note }) {
  const listing = lines.map((text, at) =>
    h("span", { class: first + at === line && "here", "data-line": first + at }, `${text}\n`),
  );
  return part(
    title,
    h("p", {}, sourcePlace(place)),
    note ? hint(note) : h("pre", { class: "source", tabindex: 0 }, listing),
  );
}

/** @param {Test} test */
function testDetails(test) {
  const { name, origin, failed, steps, recordings, alone, aloneTotal } = test;
  const listed = recordings.reduce((sum, recording) => sum + recording.length, 0);
  const title = (/** @type {number} */ at) =>
    recordings.length > 1 ? `Sequence ${at + 1}` : "Sequence";
  const none = failed
    ? "Nothing: a test that fails covers nothing."
    : "Nothing: other tests cover its events and pairs.";
  return h(
    "div",
    {},
    hint(`Test · ${origin}`),
    h("h2", {}, isolated(name)),
    h("p", { class: "state" }, testResult(test), counted(steps, "step")),
    recordings.map((recording, at) => part(title(at), stepList(recording))),
    listed < steps &&
      hint(`${counted(steps - listed, "step")} left out, to keep the report small.`),
    part(
      `Only this test covers (${grouped(aloneTotal)})`,
      aloneTotal > 0 ? longList("plain", alone, (events) => sequenceLink(events)) : hint(none),
      alone.length < aloneTotal && hint(`and ${grouped(aloneTotal - alone.length)} more`),
    ),
  );
}
