// The list of components beside the pictures and the matrix.

/** @import { Component } from "./types.js" */
import { hasShownPairs } from "./blocks.js";
import { app, componentOf, eventNamed, eventsOf, isShown } from "./data.js";
import { h, isolated } from "./dom.js";
import { bar } from "./marks.js";
import { href, route } from "./route.js";

/** @typedef {"events" | "pairs"} Measure */

/** Whether an event is left in the view of each measure by the search and the filters. */
const IS_LEFT = { events: isShown, pairs: hasShownPairs };

/**
 * @param {Component} component
 * @param {Measure} measure
 */
const isListed = (component, measure) =>
  !(route.q || route.gaps || (route.related && measure === "pairs")) ||
  eventsOf(component).some((index) => IS_LEFT[measure](index));

/**
 * The component of the selection, or else the one that the route names. A search moves on to where
 * it finds something.
 * @param {Measure} measure
 */
export function chosenComponent(measure) {
  const { components, events } = app();
  // A pair is in the matrix of its first event, and its outline is that of its second.
  const selected = eventNamed((measure === "events" && route.next) || route.event);
  if (selected !== undefined && IS_LEFT[measure](selected)) return componentOf(events[selected]);
  const named = components.find(({ name }) => name === route.component);
  if (named && (!route.q || isListed(named, measure))) return named;
  return components.find((one) => isListed(one, measure)) ?? named ?? components[0];
}

/**
 * @param {Measure} measure
 * @param {Component} chosen
 */
export function componentList(measure, chosen) {
  const listed = app().components.filter((one) => one === chosen || isListed(one, measure));
  /** @param {Component} component */
  const item = (component) => {
    const link = h(
      "a",
      { href: href({ component: component.name }), "aria-current": component === chosen && "page" },
      isolated(component.name),
      h(
        "span",
        { class: "hint", title: component[measure]?.fraction },
        component[measure]?.percent ?? "–",
      ),
      bar(component[measure]),
    );
    return h("li", {}, link);
  };
  const title = h("p", {}, h("span", {}, "Component"), h("span", {}, measure));
  return [title, h("ul", {}, listed.map(item))];
}
