// Questions about the report's data. What is covered was decided by the command, not here.

/** @import { Application, Component, EventState, Figure, Page, PairState, UiEvent } from "./types.js" */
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

/** @param {PairState | EventState} state */
export const isGap = (state) =>
  ["missed", "blocked", "never", "partial"].includes(state) ||
  (state === "generated" && !page.countsGenerated);

/** @param {UiEvent} event */
export function pairTally({ pairs }) {
  const covered = pairs.written + (page.countsGenerated ? pairs.generated : 0);
  return { covered, total: pairs.written + pairs.generated + pairs.missed + pairs.blocked };
}

/**
 * @param {UiEvent} event
 * @returns {EventState}
 */
export function stateOf(event) {
  if (event.excluded !== undefined) return "excluded";
  if (event.count + event.generatedCount === 0) return "never";
  if (event.count === 0 && !page.countsGenerated) return "generated";
  const { covered, total } = pairTally(event);
  return covered < total ? "partial" : "covered";
}

/** @param {Figure | null} figure */
export const hasGaps = (figure) =>
  figure !== null && !((page.countsGenerated && figure.generated) || figure).full;

/**
 * Whether an event passes the search and the filter.
 * @param {number} index
 */
export function isShown(index) {
  const event = app().events[index];
  const found = matches(event.id, event.name, componentOf(event).name, event.source?.place);
  return found && (!route.gaps || isGap(stateOf(event)));
}

/**
 * A shortest test that performs an event, and then another if one is given.
 * @param {UiEvent} event
 * @param {number} [next]
 */
export function stepsTo(event, next) {
  if (next === undefined) return event.route;
  const detour = event.detours.find((detour) => detour.next.includes(next));
  const before = detour ? detour.before : event.route;
  return before && [...before, ...app().events[next].menus, next];
}

/**
 * Why a pair is blocked or excluded.
 * @param {UiEvent} event
 * @param {number} next
 */
export const reasonFor = (event, next) =>
  Object.entries(event.reasons ?? {}).findLast(([from]) => Number(from) <= next)?.[1];
