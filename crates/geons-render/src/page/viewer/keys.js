/** @import {Orbit} from "./orbit.js" */

/** In CSS pixels of a drag. */
const KEY_STEP = 20;
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, number | undefined>} */
const ZOOMS = { "+": 0.85, "=": 0.85, "-": 1 / 0.85 };

/**
 * Keys work wherever the focus is, except in a field and in the browser's own shortcuts.
 * @param {Orbit} orbit
 * @param {() => void} moved
 * @param {Record<string, (() => void) | undefined>} commands By the key's name in lower case.
 */
export function listenToKeys(orbit, moved, commands) {
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target instanceof HTMLElement && event.target.matches("input, select")) {
      if (event.key === "Escape") orbit.window.focus();
      return;
    }
    const [arrow, zoom, command] = [ARROWS[event.key], ZOOMS[event.key], commands[event.key.toLowerCase()]];
    if (arrow) orbit[event.shiftKey ? "pan" : "turn"](KEY_STEP * arrow[0], KEY_STEP * arrow[1]);
    else if (zoom) orbit.zoom(zoom);
    else if (command) command();
    else return;
    event.preventDefault();
    moved();
  });
}
