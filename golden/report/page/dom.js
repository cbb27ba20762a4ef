// Builds elements. Users' text only ever becomes a text node or the value of an attribute.

/** @typedef {Node | string | false | undefined} Child One that is not wanted is falsy. */
/** @typedef {Record<string, string | number | false | (() => unknown)>} Attributes */

/**
 * An attribute that is a function listens for the event of its name; one that is false is left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...(Child | Child[])} children
 */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') node.addEventListener(name, value);
    else if (value !== false) node.setAttribute(name, String(value));
  }
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

/**
 * A button, which main.js also presses for its key.
 * @param {string} label
 * @param {string} key
 * @param {() => unknown} click
 */
export const button = (label, key, click) => element('button',
  {type: 'button', title: `${label} (${key})`, 'aria-keyshortcuts': key, click}, label);

/**
 * @param {string} title
 * @param {...(Child | Child[])} children
 */
export const section = (title, ...children) =>
  element('section', {class: 'card'}, element('h2', {}, title), ...children);

/** @param {...Child} children */
export const hint = (...children) => element('p', {class: 'hint'}, ...children);

/** @param {string} outcome */
export const badge = (outcome, text = outcome) =>
  element('span', {class: `badge ${outcome}`}, text);

/** Writes a number as in "12,345". */
export const grouped = new Intl.NumberFormat('en').format;

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
