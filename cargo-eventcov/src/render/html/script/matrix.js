// The pair matrix: a row for each first event of a component, a column for each second one.

/** @import { Component, View } from "./types.js" */
import { chosenComponent } from "./components.js";
import { app, eventNamed, eventsOf, forEachRun, isGap, isShown } from "./data.js";
import { button, grouped, h, isolated } from "./dom.js";
import { PAIR_STATES, heading, hint, legend, nothing } from "./marks.js";
import { matrixTable, pairCells } from "./grid.js";
import { adjust, href, route } from "./route.js";

/** A larger matrix is shown one block of this many rows and columns at a time. */
const BLOCK = [100, 150];

/** @type {Record<string, [number, number]>} */
const MOVES = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-10, 0],
  PageDown: [10, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

/** @returns {View} */
export function pairsView() {
  const component = chosenComponent();
  const key = h("div", { class: "key" }, legend(PAIR_STATES));
  const title = h("div", {}, heading(isolated(component.name)), key);
  const rows = countedIn(component).filter(isShown);
  const columns = columnsFor(component, rows);
  if (rows.length === 0 || columns.length === 0) {
    return { element: h("div", {}, title, nothing("pairs")) };
  }
  const matrix = new Matrix(component, [rows, columns]);
  const element = h("div", { class: "pairs" }, title, matrix.pagers, matrix.frame);
  return { element, select: () => matrix.showSelection() };
}

/** @param {Component} component */
const countedIn = (component) => eventsOf(component).filter((at) => !app().events[at].skipped);

/**
 * The component's own events, then those of other components that can follow one of the rows.
 * @param {Component} component
 * @param {number[]} rows
 */
function columnsFor(component, rows) {
  const { events } = app();
  const wanted = new Uint8Array(events.length);
  for (const row of rows) {
    forEachRun(events[row], (state, start, end) => {
      if (route.gaps ? isGap(state) : state !== "impossible") wanted.fill(1, start, end);
    });
  }
  const own = new Set(countedIn(component));
  const others = [...events.keys()].filter((index) => wanted[index] && !own.has(index));
  return [...[...own].filter((index) => wanted[index] || !route.gaps), ...others];
}

/** Positions are a row and a column of the whole matrix. */
class Matrix {
  frame = h("div", { class: "matrix" });
  pagers = h("div", { class: "pagers" });
  /** The position of the shown block's first cell. */
  origin = [-1, -1];
  /** The position of the one cell that the Tab key stops at. */
  cursor = [0, 0];
  /** @type {HTMLTableCellElement[][]} */
  cells = [];

  /**
   * @param {Component} component
   * @param {number[][]} axes the events of the rows, and of the columns
   */
  constructor(component, axes) {
    this.component = component;
    this.axes = axes;
    this.frame.addEventListener("click", ({ target }) => {
      const position = this.positionOf(target);
      if (position) location.hash = href(this.selectionAt(position));
    });
    this.frame.addEventListener("mouseover", ({ target }) => this.explain(target));
    this.frame.addEventListener("keydown", (event) => this.press(event));
  }

  showSelection() {
    const position = [route.event, route.next].map((id, axis) =>
      this.axes[axis].indexOf(eventNamed(id) ?? -1),
    );
    this.frame.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
    const cell = this.moveTo(position.map((at, axis) => (at < 0 ? this.cursor[axis] : at)));
    if (position.every((at) => at >= 0)) {
      cell.setAttribute("aria-selected", "true");
      cell.scrollIntoView({ block: "nearest", inline: "nearest" });
    }
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const from = this.positionOf(event.target);
    const move = ["Enter", " "].includes(event.key) ? [0, 0] : MOVES[event.key];
    if (!from || !move || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const to = from.map((at, axis) =>
      Math.min(Math.max(at + move[axis], 0), this.axes[axis].length - 1),
    );
    this.moveTo(to).focus();
    // Once the details are open, they follow the cursor.
    if (route.next) adjust(this.selectionAt(to));
    else if (!MOVES[event.key]) location.hash = href(this.selectionAt(to));
  }

  /** @param {EventTarget | null} target */
  explain(target) {
    const position = this.positionOf(target);
    if (!position || !(target instanceof HTMLElement)) return;
    const { event, next } = this.selectionAt(position);
    target.title = `${event} → ${next}\n${target.ariaLabel}`;
  }

  /** @param {EventTarget | null} target */
  positionOf(target) {
    if (!(target instanceof HTMLTableCellElement)) return undefined;
    const row = this.cells.findIndex((cells) => cells[0].parentNode === target.parentNode);
    const column = this.cells[row]?.indexOf(target) ?? -1;
    return column < 0 ? undefined : [this.origin[0] + row, this.origin[1] + column];
  }

  /** @param {number[]} position */
  selectionAt(position) {
    const [event, next] = position.map((at, axis) => app().events[this.axes[axis][at]].id);
    return { event, next };
  }

  /** @param {number[]} position */
  moveTo(position) {
    const origin = position.map((at, axis) => at - (at % BLOCK[axis]));
    if (origin.some((at, axis) => at !== this.origin[axis])) this.showBlock(origin);
    const cell = this.cells[position[0] - origin[0]][position[1] - origin[1]];
    const left = this.frame.querySelector("td[tabindex]");
    if (left !== cell) left?.removeAttribute("tabindex");
    cell.tabIndex = 0;
    this.cursor = position;
    return cell;
  }

  /** @param {number[]} origin */
  showBlock(origin) {
    const [rows, columns] = origin.map((at, axis) => this.axes[axis].slice(at, at + BLOCK[axis]));
    this.origin = origin;
    this.cells = pairCells(rows, columns);
    this.frame.replaceChildren(matrixTable(this.component, rows, columns, this.cells));
    this.pagers.replaceChildren(...[0, 1].flatMap((axis) => this.pager(axis)));
  }

  /** @param {number} axis */
  pager(axis) {
    const [name, total, first] = [
      ["rows", "columns"][axis],
      this.axes[axis].length,
      this.origin[axis],
    ];
    if (total <= BLOCK[axis]) return [];
    /**
     * @param {string} label
     * @param {number} to
     */
    const turn = (label, to) => {
      const position = this.origin.map((at, other) => (other === axis ? to : at));
      const disabled = to < 0 || to >= total;
      return button(`${label} ${name}`, () => this.moveTo(position).focus(), { disabled });
    };
    const last = Math.min(first + BLOCK[axis], total);
    const range = hint(`${grouped(first + 1)}–${grouped(last)} of ${grouped(total)}`);
    return h("div", {}, turn("Previous", first - BLOCK[axis]), range, turn("Next", last));
  }
}
