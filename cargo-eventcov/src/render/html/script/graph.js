// The dialog graph. The command has laid it out.

/** @import { Figure, Graph, Rect } from "./types.js" */
import { app } from "./data.js";
import { h, svg } from "./dom.js";
import { levelOf } from "./marks.js";
import { href } from "./route.js";

export function dialogGraph() {
  const { size, nodes, links } = app().graph;
  const tip = { viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 6, markerHeight: 6 };
  const arrow = svg("path", { d: "M0 0L8 4L0 8z" });
  const style = `width:${size[0]}px;min-width:${size[0] * 0.8}px`;
  const drawing = svg(
    "svg",
    { viewBox: `0 0 ${size.join(" ")}`, style, role: "group", "aria-label": "Dialog graph" },
    svg("marker", { id: "tip", orient: "auto", ...tip }, arrow),
    links.map(graphLink),
    nodes.map(graphNode),
  );
  return h("div", { class: "graph" }, drawing);
}

/** @param {Graph["links"][number]} link */
function graphLink({ from, to, path, at: [x, y], figure }) {
  const [opener, dialog] = [from, to].map((index) => app().components[index].name);
  return svg(
    "g",
    { class: `link ${levelOf(figure)}` },
    svg("title", {}, `${opener} opens ${dialog}: ${figure.fraction} invocations covered`),
    svg("path", { d: path, "marker-end": "url(#tip)" }),
    svg("text", { x, y }, figure.fraction),
  );
}

/**
 * @param {Rect} rect
 * @param {number} index
 */
function graphNode([left, top, width, height], index) {
  const { name, events, pairs } = app().components[index];
  /**
   * @param {string} title
   * @param {Figure | null} figure
   * @param {number} y
   */
  const line = (title, figure, y) => {
    const track = { x: 58, y: y - 7, width: width - 114, height: 6, rx: 3 };
    const filled = { ...track, width: (track.width * (figure?.share ?? 0)) / 100 };
    return [
      svg("text", { x: 12, y }, title),
      svg("rect", { ...track, class: "track" }),
      svg("rect", { ...filled, class: `filled ${levelOf(figure)}` }),
      svg("text", { x: width - 12, y, class: "percent" }, figure?.percent ?? "–"),
    ];
  };
  const level = levelOf(events) === "covered" && pairs && !pairs.full ? "partial" : levelOf(events);
  return svg(
    "a",
    {
      class: `node ${level}`,
      href: href({ view: "interface", component: name }),
      transform: `translate(${left} ${top})`,
    },
    svg("rect", { width, height, rx: 8, class: "box" }),
    svg("text", { x: 12, y: 20, class: "name" }, name),
    line("events", events, 37),
    line("pairs", pairs, 52),
  );
}
