// Places the outlines of a picture so that none hides another.

/** @import { Rect } from "./types.js" */

/** Two outlines are on one widget if each has this much of its area under the other. */
const SAME_WIDGET = 0.6;
/** In points: the room for a symbol, and that between two outlines on a widget. */
const [LEAST_SLICE, SLICE_GAP] = [16, 7];

/**
 * The events of one widget share it side by side, and small widgets lie on top of large ones.
 * Events that their widget has no room for are left out.
 * @param {[event: number, rect: Rect][]} outlines
 */
export function arrange(outlines) {
  /** @type {{ rect: Rect, events: number[] }[]} */
  const widgets = [];
  for (const [event, rect] of outlines) {
    const widget = widgets.find((it) => covers(it.rect, rect) && covers(rect, it.rect));
    if (!widget) widgets.push({ rect, events: [event] });
    else if (!widget.events.includes(event)) widget.events.push(event);
  }
  return widgets.flatMap(({ rect, events }) => {
    const layer = widgets.filter((other) => area(other.rect) > area(rect)).length;
    const surrounds = widgets.some((other) => other.rect !== rect && covers(rect, other.rect));
    const fitting = events.slice(0, Math.max((rect[2] + SLICE_GAP) / LEAST_SLICE, 1));
    return fitting.map((event, at) => ({
      event,
      rect: slice(rect, at, fitting.length),
      layer,
      surrounds,
    }));
  });
}

/** @param {Rect} rect */
const area = ([, , width, height]) => width * height;

/**
 * @param {Rect} over
 * @param {Rect} under
 */
function covers(over, under) {
  const [width, height] = [0, 1].map((axis) => {
    const end = Math.min(over[axis] + over[axis + 2], under[axis] + under[axis + 2]);
    return Math.max(end - Math.max(over[axis], under[axis]), 0);
  });
  return width * height > SAME_WIDGET * area(under);
}

/**
 * @param {Rect} rect
 * @param {number} at
 * @param {number} count
 * @returns {Rect}
 */
function slice([left, top, width, height], at, count) {
  const step = (width + SLICE_GAP) / count;
  return [left + at * step, top, step - SLICE_GAP, height];
}
