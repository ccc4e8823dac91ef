/** @import {Orbit} from "./orbit.js" */
/** @import {Place} from "./scene.js" */

/** In CSS pixels: a press that moves less than this is a click. */
const CLICK_SLACK = 8;
/** In milliseconds: a wheel that has rested longer starts a new zoom. */
const WHEEL_REST = 300;

/**
 * Steers `orbit` by mouse and touch.
 * @param {HTMLElement} surface Places are within it.
 * @param {Orbit} orbit
 * @param {object} listener
 * @param {() => void} listener.moved
 * @param {(place: Place, pressed: EventTarget | null) => void} listener.clicked
 * @param {(place: Place) => number | null} listener.rangeAt How far from the eye the scene is there.
 */
export function steer(surface, orbit, listener) {
  /** @type {Map<number, Place>} */
  const pointers = new Map();
  let travelled = 0;
  /** @type {EventTarget | null} */
  let pressed = null;
  /** @param {MouseEvent} event */
  const placeOf = (event) => {
    const { x, y } = surface.getBoundingClientRect();
    return { x: event.clientX - x, y: event.clientY - y };
  };

  surface.addEventListener("pointerdown", (event) => {
    surface.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, placeOf(event));
    travelled = pointers.size === 1 && event.button === 0 ? 0 : Infinity;
    pressed = event.target;
  });
  surface.addEventListener("pointermove", (event) => {
    const [from, to] = [pointers.get(event.pointerId), placeOf(event)];
    if (!from) return;
    pointers.set(event.pointerId, to);
    const [x, y] = [to.x - from.x, to.y - from.y];
    travelled += Math.hypot(x, y);
    if (travelled < CLICK_SLACK) return;
    const other = [...pointers.values()].find((pointer) => pointer !== to);
    if (other) {
      const [before, after] = [from, to].map((finger) => Math.hypot(finger.x - other.x, finger.y - other.y) + 1);
      orbit.pan(x / 2, y / 2);
      orbit.zoom(before / after, { x: (to.x + other.x) / 2, y: (to.y + other.y) / 2 });
    } else if (event.buttons > 1 || event.shiftKey) {
      orbit.pan(x, y);
    } else {
      orbit.turn(x, y);
    }
    listener.moved();
  });
  surface.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && travelled < CLICK_SLACK) listener.clicked(placeOf(event), pressed);
  });
  surface.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  surface.addEventListener("contextmenu", (event) => event.preventDefault());

  let rolledAt = -Infinity;
  /** A trackpad's pinch comes as a wheel with the control key, in small steps. @param {WheelEvent} event */
  const roll = (event) => {
    event.preventDefault();
    const place = placeOf(event);
    // Once in a zoom, since it draws the scene and waits for it.
    const range = event.timeStamp - rolledAt > WHEEL_REST ? listener.rangeAt(place) : null;
    if (range) orbit.focusOn(place, range);
    rolledAt = event.timeStamp;
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    orbit.zoom(Math.exp(pixels * (event.ctrlKey ? 0.01 : 0.0012)), place);
    listener.moved();
  };
  surface.addEventListener("wheel", roll, { passive: false });
}
