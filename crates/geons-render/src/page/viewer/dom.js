/** @import {Item} from "./scene.js" */

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no element ${id}`);
  return found;
}

/**
 * Every text of the scene goes through here, `textContent` or `title`, and so is never read as markup.
 * @param {string} tag @param {string} className @param {(Node | string)[]} children
 */
export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {string[]} texts */
export function drawing(tag, attributes, ...texts) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...texts);
  return made;
}

/** @template {HTMLElement | SVGElement} Part @param {Part} part @param {Item} item */
export function colored(part, item) {
  part.style.setProperty("--color", `rgb(${item.color.join(" ")})`);
  return part;
}
