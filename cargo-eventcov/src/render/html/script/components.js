// The list of components beside the pictures and the matrix.

/** @import { Component } from "./types.js" */
import { app, componentOf, eventNamed, eventsOf, isShown } from "./data.js";
import { h, isolated } from "./dom.js";
import { bar } from "./marks.js";
import { href, route } from "./route.js";

/** The components that pass the search and the filter. */
export const shownComponents = () =>
  app().components.filter((one) => !(route.q || route.gaps) || eventsOf(one).some(isShown));

/** The component that the route names, or else that of its event, or else the first. */
export function chosenComponent() {
  const { components, events } = app();
  const named = components.find(({ name }) => name === route.component);
  const selected = eventNamed(route.event);
  if (!named && selected !== undefined) return componentOf(events[selected]);
  return named ?? shownComponents()[0] ?? components[0];
}

/** @param {"events" | "pairs"} measure */
export function componentList(measure) {
  const chosen = chosenComponent();
  /** @param {Component} component */
  const item = (component) => {
    const link = h(
      "a",
      { href: href({ component: component.name }), "aria-current": component === chosen && "page" },
      isolated(component.name),
      h("span", { class: "hint" }, component[measure]?.percent ?? "–"),
      bar(component[measure]),
    );
    return h("li", {}, link);
  };
  const title = h("p", {}, h("span", {}, "Component"), h("span", {}, measure));
  return [title, h("ul", {}, shownComponents().map(item))];
}
