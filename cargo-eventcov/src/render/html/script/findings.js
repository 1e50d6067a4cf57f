// Mismatches, unannotated sites, shrunk failures and the like.

/** @import { Finding, View } from "./types.js" */
import { app, eventNamed } from "./data.js";
import { grouped, h, isolated, longList, prose } from "./dom.js";
import {
  card,
  chain,
  copyable,
  eventLink,
  heading,
  hint,
  nothing,
  sourcePlace,
  subjectLink,
  testLink,
} from "./marks.js";
import { matches, route } from "./route.js";

/** @returns {View} */
export function findingsView() {
  const cards = findingCards();
  const content = cards.length > 0 ? cards : nothing("findings");
  return { element: h("div", { class: "column" }, heading("Findings"), content) };
}

/** A card for each kind of the findings that pass the search and the filter. */
export const findingCards = () =>
  app().findings.flatMap(({ title, meaning, urgent, entries }) => {
    const found = entries.filter((entry) => matches(title, ...Object.values(entry).flat(2)));
    if (found.length === 0 || (route.gaps && !urgent)) return [];
    return card(`${title} (${grouped(found.length)})`, hint(meaning), findingList(found));
  });

/** @param {Finding[]} findings */
export const findingList = (findings, first = 20) => longList("findings", findings, finding, first);

/** @param {Finding} finding */
function finding({ title, subject, detail, place, steps, events, cases, tests, help, code }) {
  /** @param {string} id */
  const step = (id) => {
    const index = eventNamed(id);
    return h("li", {}, index === undefined ? isolated(id) : eventLink(index));
  };
  const gestures = steps.map((words) => h("li", {}, isolated(words)));
  const named = tests.map((name, at) => [at > 0 && ", ", testLink(name)]);
  return [
    h("p", {}, h("strong", {}, subjectLink(subject, prose(title))), place && sourcePlace(place)),
    detail && h("p", {}, prose(detail)),
    steps.length > 0 && h("ol", { class: "steps" }, gestures),
    events.length > 0 && h("ol", { class: "trail" }, events.map(step)),
    cases.length > 0 && longList("plain", cases, (ids) => subjectLink(ids, chain(ids)), 5),
    named.length > 0 && hint("In ", named),
    help && hint(prose(help)),
    code && copyable(code),
  ];
}
