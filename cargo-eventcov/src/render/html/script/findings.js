// Mismatches, unannotated sites, shrunk failures and the like.

/** @import { Finding, View } from "./types.js" */
import { app, eventNamed } from "./data.js";
import { h, isolated, longList } from "./dom.js";
import { card, copyable, eventLink, heading, hint, nothing, testLink } from "./marks.js";
import { matches, route } from "./route.js";

/** @returns {View} */
export function findingsView() {
  const cards = app().findings.flatMap(({ title, meaning, urgent, entries }) => {
    const found = entries.filter((entry) => matches(title, ...Object.values(entry).flat()));
    if (found.length === 0 || (route.gaps && !urgent)) return [];
    return card(`${title} (${found.length})`, hint(meaning), findingList(found));
  });
  const content = cards.length > 0 ? cards : nothing("findings");
  return { element: h("div", { class: "column" }, heading("Findings"), content) };
}

/** @param {Finding[]} findings */
export const findingList = (findings, first = 20) => longList("findings", findings, finding, first);

/** @param {Finding} finding */
function finding({ title, detail, place, events, tests, help, code }) {
  /** @param {string} id */
  const step = (id) => {
    const index = eventNamed(id);
    return h("li", {}, index === undefined ? isolated(id) : eventLink(index));
  };
  const named = tests.map((name, at) => [at > 0 && ", ", testLink(name)]);
  return [
    h("p", {}, h("strong", {}, isolated(title)), place && h("code", {}, isolated(place))),
    detail && h("p", {}, isolated(detail)),
    events.length > 0 && h("ol", { class: "trail" }, events.map(step)),
    named.length > 0 && hint("In ", named),
    help && hint(isolated(help)),
    code && copyable(code),
  ];
}
