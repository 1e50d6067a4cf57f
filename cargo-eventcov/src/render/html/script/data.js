// Questions about the report's data. What is covered was decided by the command, not here.

/** @import { Application, Component, EventState, Page, PairState, UiEvent } from "./types.js" */
import { byId } from "./dom.js";
import { matches, route } from "./route.js";

/** @type {Page} */
export const page = JSON.parse(byId("data").textContent);

/** @type {Record<string, PairState>} */
const PAIR_LETTERS = {
  w: "written",
  g: "generated",
  m: "missed",
  b: "blocked",
  x: "excluded",
  i: "impossible",
};

/** The application that the route names. */
export const app = () =>
  page.applications.find(({ name }) => name === route.app) ?? page.applications[0];

/** @type {WeakMap<Application, Map<string, number>>} */
const eventIndexes = new WeakMap();

/** @param {string | undefined} id */
export function eventNamed(id) {
  const application = app();
  const indexes =
    eventIndexes.get(application) ?? new Map(application.events.map(({ id }, at) => [id, at]));
  eventIndexes.set(application, indexes);
  return id ? indexes.get(id) : undefined;
}

/** @param {UiEvent} event */
export const componentOf = (event) => app().components[app().scopes[event.scope].component];

/** @param {Component} component */
export const eventsOf = (component) => component.scopes.flatMap((at) => app().scopes[at].events);

/**
 * Calls back with each run of second events whose pairs with `event` are in one state.
 * @param {UiEvent} event
 * @param {(state: PairState, start: number, end: number) => void} visit
 */
export function forEachRun(event, visit) {
  let start = 0;
  for (const [, letter, count] of event.followers.matchAll(/(\D)(\d*)/g)) {
    visit(PAIR_LETTERS[letter], start, (start += Number(count || 1)));
  }
}

/**
 * The state of the pair that each event makes by following this one.
 * @param {UiEvent} event
 */
export function followers(event) {
  /** @type {PairState[]} */
  const states = Array(app().events.length).fill("impossible");
  forEachRun(event, (state, start, end) => states.fill(state, start, end));
  return states;
}

/**
 * Tells whether an event uses state that this one changes.
 * @param {UiEvent} event
 * @returns {(next: number) => boolean}
 */
export function relatedTo(event) {
  const bytes = atob(event.related ?? "");
  return (next) =>
    next >> 3 < bytes.length && (bytes.charCodeAt(next >> 3) >> (next & 7)) % 2 === 1;
}

/**
 * As `followers`, but only for related pairs, and with those that reach across menus.
 * @param {UiEvent} event
 * @returns {PairState[]}
 */
export function relatedFollowers(event) {
  const isRelated = relatedTo(event);
  return followers(event).map((state, next) => {
    if (!isRelated(next)) return "impossible";
    return state === "impossible" ? PAIR_LETTERS[event.performedAcross?.[next] ?? "m"] : state;
  });
}

/**
 * The ranked gap of an event or a pair, if it is among the best.
 * @param {number[]} subject
 */
export const gapOf = (subject) =>
  [...app().gaps, ...app().relatedGaps].find((gap) => String(gap.subject) === String(subject));

/** @param {PairState | EventState} state */
export const isGap = (state) =>
  ["missed", "blocked", "never", "partial", "generated"].includes(state);

/** @param {UiEvent} event */
export const pairTally = ({ pairs }) => ({
  covered: pairs.written,
  total: pairs.written + pairs.generated + pairs.missed + pairs.blocked,
});

/**
 * @param {UiEvent} event
 * @returns {EventState}
 */
export function stateOf(event) {
  if (event.excluded !== undefined) return "excluded";
  if (event.count + event.generatedCount === 0) return "never";
  if (event.count === 0) return "generated";
  const { covered, total } = pairTally(event);
  return covered < total ? "partial" : "covered";
}

/**
 * What the search looks at.
 * @param {UiEvent} event
 */
export const textsOf = (event) => [
  event.id,
  event.name,
  componentOf(event).name,
  event.source?.place,
];

/**
 * Whether an event passes the search and the filter.
 * @param {number} index
 */
export function isShown(index) {
  const event = app().events[index];
  return matches(...textsOf(event)) && (!route.gaps || isGap(stateOf(event)));
}

export const findingCount = () =>
  app().findings.reduce((sum, { entries }) => sum + entries.length, 0);

/**
 * A short test that performs an event, and then another if one is given.
 * @param {number[]} subject
 */
export function stepsTo(subject) {
  // The ranking knows more than the model: it adds the steps that enable a widget.
  const gap = gapOf(subject);
  if (gap) return gap.route;
  const [[event, second], next] = [subject.map((index) => app().events[index]), subject[1]];
  if (!second) return event.route;
  const isAcross = followers(event)[next] === "impossible";
  const [from, to] = [event, second].map((one) => (isAcross && one.stepsAcross) || one);
  const detour = from.detours.find((detour) => detour.next.includes(next));
  const before = detour ? detour.before : from.route;
  return before && [...before, ...to.menus, next];
}

/**
 * Looks into a table whose entries each hold until the next.
 * @template T
 * @param {Record<number, T> | undefined} table
 * @param {number} next
 */
export const entryFor = (table, next) =>
  Object.entries(table ?? {}).findLast(([from]) => Number(from) <= next)?.[1];
