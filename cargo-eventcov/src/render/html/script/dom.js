// Builds elements. Strings only ever become text nodes or attribute values, never markup.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Leaf[] | (Leaf | Leaf[])[]} Child */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  for (const child of children.flat(2)) {
    if (child || child === 0) element.append(child instanceof Node ? child : String(child));
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * The user's text, which cannot turn the direction of what stands around it.
 * @param {string} text
 */
export const isolated = (text) => h("bdi", {}, text);

/**
 * A message, in which backticks mark names.
 * @param {string} message
 */
export function prose(message) {
  const parts = message.split(/`([^`]+)`/);
  return h(
    "bdi",
    {},
    parts.map((part, at) => (at % 2 ? h("code", {}, isolated(part)) : part)),
  );
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} label
 * @param {(button: HTMLButtonElement) => void} action
 * @param {Attributes} attributes
 */
export function button(label, action, attributes = {}) {
  const element = h("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", () => action(element));
  return element;
}

/** @param {number} count */
export const grouped = (count) => count.toLocaleString("en");

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

/**
 * Fills a list with its first items, and gives the button that adds more, if there are any.
 * @template T
 * @param {HTMLElement} list
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} render
 * @param {number} first
 */
export function fillGradually(list, items, render, first) {
  list.append(...items.slice(0, first).map(render));
  let shown = first;
  const label = () => `Show more (${grouped(items.length - shown)} left)`;
  /** @param {HTMLButtonElement} more */
  const showMore = (more) => {
    const added = items.slice(shown, (shown += 500)).map(render);
    list.append(...added);
    added[0]?.querySelector("a")?.focus();
    if (shown < items.length) more.textContent = label();
    else more.remove();
  };
  return shown < items.length && button(label(), showMore, { class: "more" });
}

/**
 * @template T
 * @param {string} style
 * @param {T[]} items
 * @param {(item: T) => Child} render
 */
export function longList(style, items, render, first = 40) {
  const list = h("ul", { class: style });
  const more = fillGradually(list, items, (item) => h("li", {}, render(item)), first);
  return h("div", {}, list, more);
}
