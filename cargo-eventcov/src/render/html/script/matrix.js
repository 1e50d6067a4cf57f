// The pair matrix: a row for each first event of a component, a column for each second one.

/** @import { Component, View } from "./types.js" */
import { Blocks } from "./blocks.js";
import { chosenComponent } from "./components.js";
import { app, eventNamed } from "./data.js";
import { button, grouped, h, isolated } from "./dom.js";
import { cellLabels, matrixTable, pairCells } from "./grid.js";
import { heading, hint, legend, nothing } from "./marks.js";
import { adjust, href, route, searches } from "./route.js";

/** @type {Record<string, [axis: number, step: number]>} */
const MOVES = {
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  ArrowLeft: [1, -1],
  ArrowRight: [1, 1],
  PageUp: [0, -10],
  PageDown: [0, 10],
  Home: [1, -Infinity],
  End: [1, Infinity],
  Enter: [0, 0],
  " ": [0, 0],
};

/** @returns {View} */
export function pairsView() {
  const component = chosenComponent("pairs");
  const hasRelations = app().events.some(({ related }) => related);
  const figure = route.related
    ? hint("Pairs whose events share state, even with a menu between them")
    : component.pairs && hint(`${component.pairs.fraction} pairs that begin here are covered`);
  const corner = hasRelations && !route.related && { related: "Related: they share state" };
  const title = h(
    "div",
    {},
    heading(isolated(component.name), figure, hasRelations && relatedSwitch()),
    h("div", { class: "key" }, legend({ ...cellLabels(), ...corner })),
    sideLinks(),
  );
  const blocks = new Blocks(component);
  if (blocks.bands.length === 0) {
    const none = nothing(route.related ? "related pairs" : "pairs");
    return { element: h("div", { class: "pairs" }, title, none) };
  }
  const matrix = new Matrix(component, blocks);
  const element = h("div", { class: "pairs" }, title, matrix.pagers, matrix.frame);
  return { element, select: () => matrix.showRoute() };
}

function relatedSwitch() {
  const attributes = { id: "related", type: "checkbox", checked: Boolean(route.related) };
  const box = h("input", attributes);
  box.addEventListener("change", () => {
    // This view is kept as it is, and the address brings another.
    box.checked = attributes.checked;
    adjust({ related: attributes.checked ? "" : "1" });
  });
  return h("label", {}, box, "Related only");
}

/** Moves a search to one side of the pairs, and so teaches the arrow. */
function sideLinks() {
  const [words, ...others] = searches().filter(Boolean);
  if (!words || others.length > 0) return undefined;
  const sides = {
    "among the matches": words,
    "after them": `${words} →`,
    "before them": `→ ${words}`,
  };
  const links = Object.entries(sides).map(([label, q]) =>
    h("a", { href: href({ q }), "aria-current": q === route.q?.trim() && "true" }, label),
  );
  return h("p", { class: "hint sides" }, "Show what comes", links);
}

/** Positions are a row and a column of the shown block. */
class Matrix {
  frame = h("div", { class: "matrix" });
  pagers = h("div", { class: "pagers" });
  /** @type {ReturnType<Blocks["at"]>} */
  block = { numbers: [], counts: [], axes: [[], []] };
  /** @type {HTMLTableCellElement[][]} */
  cells = [];

  /**
   * @param {Component} component
   * @param {Blocks} blocks
   */
  constructor(component, blocks) {
    this.component = component;
    this.blocks = blocks;
    this.frame.addEventListener("click", ({ target }) => {
      const position = this.positionOf(target);
      if (position) location.hash = href(this.selectionAt(position));
    });
    this.frame.addEventListener("mouseover", ({ target }) => this.explain(target));
    this.frame.addEventListener("keydown", (event) => this.press(event));
  }

  /** Shows the block that the address names, unless the selection is in another. */
  showRoute() {
    const selected = [route.event, route.next].map((id) => eventNamed(id) ?? -1);
    const locate = () => selected.map((event, axis) => this.block.axes[axis].indexOf(event));
    const named = (route.block || "1-1").split("-").map((number) => Number(number) - 1);
    const isThere = () => locate().every((at, axis) => at >= 0 || selected[axis] < 0);
    if (selected[0] < 0 || !isThere())
      this.showBlock(this.blocks.find(selected[0], selected[1]) ?? named);
    // Links must keep a block that was only implied.
    route.block = blockName(this.block.numbers);
    this.frame.style.setProperty("--head", `${this.frame.querySelector("thead")?.offsetHeight}px`);

    this.frame.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
    this.frame.querySelector(".chosen")?.classList.remove("chosen");
    const [row, column] = locate();
    if (row < 0) return;
    const isPair = (/** @type {Element} */ cell) => !cell.matches(".impossible, .faded");
    const cell = this.moveTo([row, column < 0 ? this.cells[row].findIndex(isPair) : column]);
    cell.parentElement?.classList.add("chosen");
    if (column >= 0) cell.setAttribute("aria-selected", "true");
    cell.scrollIntoView({ block: column < 0 ? "center" : "nearest", inline: "nearest" });
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const [from, move] = [this.positionOf(event.target), MOVES[event.key]];
    if (!from || !move || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const to = this.step(from, ...move);
    this.moveTo(to).focus();
    const block = blockName(this.block.numbers);
    // Once the details are open, they follow the cursor.
    if (route.next) adjust({ block, ...this.selectionAt(to) });
    else if (move[1] === 0) location.hash = href({ block, ...this.selectionAt(to) });
    else if (block !== route.block) location.replace(href({ block }));
  }

  /**
   * The position some way along an axis. Past an edge, it shows the block that lies there.
   * @param {number[]} from
   * @param {number} axis
   * @param {number} step
   */
  step(from, axis, step) {
    const { numbers, axes } = this.block;
    let at = from[axis] + step;
    if (!(at in axes[axis])) {
      const isFinite = Number.isFinite(step);
      this.showBlock(numbers.with(axis, numbers[axis] + (isFinite ? Math.sign(step) : step)));
      if (isFinite && this.block.numbers[axis] !== numbers[axis]) at = step > 0 ? 0 : Infinity;
    }
    const kept = from.map((was, each) => this.block.axes[each].indexOf(axes[each][was]));
    return kept
      .with(axis, at)
      .map((to, each) => Math.min(Math.max(to, 0), this.block.axes[each].length - 1));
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
    return column < 0 ? undefined : [row, column];
  }

  /** @param {number[]} position */
  selectionAt(position) {
    const [event, next] = position.map((at, axis) => app().events[this.block.axes[axis][at]].id);
    return { event, next };
  }

  /**
   * Makes a cell the one that the Tab key stops at.
   * @param {number[]} position
   */
  moveTo([row, column]) {
    const [cell, left] = [this.cells[row][column], this.frame.querySelector("td[tabindex]")];
    if (left !== cell) left?.removeAttribute("tabindex");
    cell.tabIndex = 0;
    return cell;
  }

  /** @param {number[]} numbers */
  showBlock(numbers) {
    const block = this.blocks.at(numbers);
    if (String(block.numbers) === String(this.block.numbers)) return;
    const [rows, columns] = block.axes;
    this.block = block;
    this.cells = pairCells(rows, columns);
    this.frame.replaceChildren(matrixTable(this.component, rows, columns, this.cells));
    this.frame.scrollTo(0, 0);
    this.pagers.replaceChildren(...[0, 1].flatMap((axis) => this.pager(axis)));
    this.moveTo([0, 0]);
  }

  /** @param {number} axis */
  pager(axis) {
    const { numbers, counts } = this.block;
    const [name, count] = [["rows", "columns"][axis], counts[axis]];
    if (count < 2) return [];
    /**
     * @param {string} label
     * @param {number} to
     */
    const turn = (label, to) => {
      const go = () => (location.hash = href({ block: blockName(numbers.with(axis, to)) }));
      const id = `${label}-${name}`.toLowerCase();
      return button(`${label} ${name}`, go, { id, disabled: to < 0 || to >= count });
    };
    const at = numbers[axis];
    const range = hint(`${grouped(at + 1)} of ${grouped(count)}`);
    return h("div", {}, turn("Previous", at - 1), range, turn("Next", at + 1));
  }
}

/**
 * How the address names a block. The first needs no name.
 * @param {number[]} numbers
 */
const blockName = (numbers) => (numbers.some(Boolean) ? numbers.map((at) => at + 1).join("-") : "");
