// Keeps what a pane showed lately, so that Back finds its lists as long and as scrolled as they were.

/** @import { View } from "./types.js" */

const MOST_KEPT = 20;

export class Pane {
  /** @type {Map<string, { view: View, place: [Element, number, number][] }>} The latest is last. */
  kept = new Map();
  key = "";

  /**
   * @param {HTMLElement} scroller
   * @param {HTMLElement} holder
   */
  constructor(scroller, holder) {
    this.scroller = scroller;
    this.holder = holder;
  }

  /** An element forgets how it was scrolled when it leaves the page. */
  notePlace() {
    const shown = this.kept.get(this.key);
    if (!shown) return;
    const all = [this.scroller, ...this.holder.querySelectorAll("div")];
    const scrolled = all.filter((element) => element.scrollLeft || element.scrollTop);
    shown.place = scrolled.map((element) => [element, element.scrollLeft, element.scrollTop]);
  }

  /**
   * @param {string} key all that the content depends on
   * @param {() => View} render
   */
  show(key, render) {
    const shown = this.kept.get(key) ?? { view: render(), place: [] };
    if (key === this.key) return shown.view;
    this.key = key;
    this.kept.delete(key);
    this.kept.set(key, shown);
    if (this.kept.size > MOST_KEPT) this.kept.delete([...this.kept.keys()][0]);
    this.holder.replaceChildren(shown.view.element);
    this.scroller.scrollTo(0, 0);
    for (const [element, left, top] of shown.place) element.scrollTo(left, top);
    return shown.view;
  }
}
