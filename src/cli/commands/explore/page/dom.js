// Building and updating elements. Whatever comes from the game goes in as text, never as markup.

/** @typedef {Node | string | null | undefined | false} Content What is not a node or a string is left out. */

const SVG_TAGS = ["svg", "rect", "polyline"];

/** @param {string} id */
export const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @param {Content[]} content */
const nodes = (content) => content.flatMap((part) => (part ? [typeof part === "string" ? new Text(part) : part] : []));

/**
 * @param {string} tag
 * @param {Record<string, string | number | boolean | null | undefined>} attributes
 * @param {...Content} content
 */
export function make(tag, attributes, ...content) {
  const element = SVG_TAGS.includes(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) setAttribute(element, name, value);
  element.append(...nodes(content));
  return element;
}

/**
 * @param {HTMLElement | SVGElement} element
 * @param {string} name
 * @param {string | number | boolean | null | undefined} value
 */
function setAttribute(element, name, value) {
  if (value === null || value === undefined) element.removeAttribute(name);
  // The content security policy refuses a style that is set as an attribute.
  else if (name === "style") element.style.cssText = String(value);
  else element.setAttribute(name, String(value));
}

/**
 * Gives an element this content by changing only what differs. So a click that has begun, the keyboard's focus and a
 * screen reader's place all outlast an answer that arrives meanwhile.
 * @param {string} id
 * @param {...Content} content
 */
export function fill(id, ...content) {
  const element = byId(id);
  const hadFocus = element.contains(document.activeElement);
  patch(element, nodes(content));
  if (hadFocus && !element.contains(document.activeElement)) {
    element.tabIndex = -1;
    (element.querySelector("button") ?? element).focus({ preventScroll: true });
  }
}

/**
 * @param {Element} parent
 * @param {Node[]} wanted
 */
function patch(parent, wanted) {
  const present = [...parent.childNodes];
  present.slice(wanted.length).forEach((node) => node.remove());
  wanted.forEach((node, at) => {
    const old = present[at];
    if (!old) return parent.append(node);
    if (old.isEqualNode(node)) return;
    if (!(old instanceof HTMLElement && node instanceof HTMLElement && old.tagName === node.tagName)) return old.replaceWith(node);
    for (const name of new Set([...old.getAttributeNames(), ...node.getAttributeNames()])) setAttribute(old, name, node.getAttribute(name));
    patch(old, [...node.childNodes]);
  });
}

/**
 * Listens for clicks on the buttons within an element.
 * @param {string} id
 * @param {(data: DOMStringMap, event: MouseEvent) => void} action
 */
export function onButton(id, action) {
  byId(id).addEventListener("click", (event) => {
    const button = event.target instanceof Element ? event.target.closest("button") : null;
    if (button && button.getAttribute("aria-disabled") !== "true") action(button.dataset, event);
  });
}

/** @param {unknown} text An error, or any text. */
export function sentence(text) {
  const words = text instanceof Error ? text.message : String(text);
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** @param {string} [text] */
export const working = (text) => make("span", { class: "working" }, text);

/** The class of a value that is bad, level or good. @param {number | null} sign */
export const signClass = (sign) => (sign === null ? "" : ["bad", "level", "good"][sign + 1]);
