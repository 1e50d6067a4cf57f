// Which pairs the matrix shows, and how they are cut into blocks with no blank row or column.

/** @import { Component, PairState, UiEvent } from "./types.js" */
import { app, eventsOf, followers, forEachRun, isGap, relatedFollowers, textsOf } from "./data.js";
import { hasWords, route, searches } from "./route.js";

/** The most rows and columns of a block. */
const BLOCK = [100, 150];
/** Events of these kinds have columns that are blank in most other rows. */
const OPENER_KINDS = ["menu-open", "restricted-focus"];

/** @param {UiEvent} event */
export const shownFollowers = (event) => (route.related ? relatedFollowers : followers)(event);

/** @param {number} first */
export const hasPairs = (first) => /[^i\d]/.test(app().events[first].followers);

/** @param {number} first */
export const hasShownPairs = (first) => shownAfter(first).includes(1);

/**
 * Has a 1 for each event whose pair with `first` passes the search and the filters.
 * @param {number} first
 */
export function shownAfter(first) {
  const { events } = app();
  const [rows, columns] = searched();
  const shown = new Uint8Array(events.length);
  if (!rows[first]) return shown;
  /** @param {PairState} state */
  const passes = (state) => (route.gaps ? isGap(state) : state !== "impossible");
  if (!route.related) {
    forEachRun(events[first], (state, start, end) => {
      if (passes(state)) shown.set(columns.subarray(start, end), start);
    });
  } else if (events[first].related) {
    shown.set(
      relatedFollowers(events[first]).map((state, next) => columns[next] && Number(passes(state))),
    );
  }
  return shown;
}

/** @type {{ key: string, axes: Uint8Array[] }} */
let lastSearch = { key: "", axes: [] };

/** For the rows and for the columns, a 1 for each event that the search leaves there. */
function searched() {
  const key = JSON.stringify([app().name, route.q, route.related]);
  if (key === lastSearch.key) return lastSearch.axes;
  const { events } = app();
  const [first, second] = searches();
  const [rows, columns] = [first, second ?? first].map((search) =>
    Uint8Array.from(events, (event) => Number(hasWords(search, textsOf(event)))),
  );
  /** @param {number} row */
  const leadsToMatch = (row) =>
    shownFollowers(events[row]).some((state, next) => columns[next] && state !== "impossible");
  // Matches that never follow each other, such as a menu's items, would leave nothing.
  if (first && second === undefined && !rows.some((found, row) => found && leadsToMatch(row)))
    columns.fill(1);
  lastSearch = { key, axes: [rows, columns] };
  return lastSearch.axes;
}

/** @param {number[]} rows */
const inBands = (rows) =>
  Array.from({ length: Math.ceil(rows.length / BLOCK[0]) }, (_, at) =>
    rows.slice(at * BLOCK[0], (at + 1) * BLOCK[0]),
  );

/** A block is named by two numbers: its band of rows, and its part of that band's columns. */
export class Blocks {
  /** @param {Component} component */
  constructor(component) {
    this.own = new Set(eventsOf(component));
    const rows = [...this.own].filter(hasShownPairs);
    const isApart = (/** @type {number} */ row) =>
      rows.length > BLOCK[0] && OPENER_KINDS.includes(app().events[row].kind);
    this.bands = [rows.filter((row) => !isApart(row)), rows.filter(isApart)].flatMap(inBands);
  }

  /**
   * The rows of a band, and all columns that they need. The component's own come first.
   * @param {number} number
   */
  band(number) {
    const rows = this.bands[number];
    const shown = rows.map(shownAfter);
    const needed = [...app().events.keys()].filter((next) => shown.some((row) => row[next]));
    const columns = needed.sort((a, b) => Number(this.own.has(b)) - Number(this.own.has(a)));
    return { rows, shown, columns };
  }

  /**
   * The block with these numbers, or else the nearest.
   * @param {number[]} wanted
   */
  at(wanted) {
    /**
     * @param {number} axis
     * @param {number} count
     */
    const nearest = (axis, count) =>
      Math.max(Math.min(Math.trunc(wanted[axis] || 0), count - 1), 0);
    const band = nearest(0, this.bands.length);
    const { rows, shown, columns } = this.band(band);
    const parts = Math.ceil(columns.length / BLOCK[1]);
    const part = nearest(1, parts);
    const own = columns.slice(part * BLOCK[1], (part + 1) * BLOCK[1]);
    return {
      numbers: [band, part],
      counts: [this.bands.length, parts],
      /** The events of its rows, and of its columns. */
      axes: [rows.filter((_, at) => own.some((next) => shown[at][next])), own],
    };
  }

  /**
   * The numbers of the block that has a pair, or else the first pairs of its first event.
   * @param {number} first
   * @param {number} next
   */
  find(first, next) {
    const band = this.bands.findIndex((rows) => rows.includes(first));
    if (band < 0) return undefined;
    const [{ columns }, shown] = [this.band(band), shownAfter(first)];
    const at = shown[next] ? columns.indexOf(next) : columns.findIndex((other) => shown[other]);
    return [band, Math.floor(at / BLOCK[1])];
  }
}
