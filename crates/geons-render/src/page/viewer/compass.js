import { byId, drawing } from "./dom.js";
/** @import {Orbit} from "./orbit.js" */

/** In CSS pixels. */
const AXIS_LENGTH = 19;
const LONGEST_BAR = 90;

/** Draws the scan's axes as the camera sees them, and a scale that holds at the point that it turns about. @param {Orbit} orbit @param {boolean} isInMetres */
export function showCompass(orbit, isInMetres) {
  const { right, top, backward, focal } = orbit.axes();
  const farthestFirst = [0, 1, 2].toSorted((a, b) => backward[a] - backward[b]);
  const parts = farthestFirst.flatMap((axis) => {
    const [name, x, y] = ["xyz"[axis], AXIS_LENGTH * right[axis], -AXIS_LENGTH * top[axis]];
    return [drawing("line", { class: name, x2: x, y2: y }), drawing("text", { class: name, x: 1.4 * x, y: 1.4 * y }, name)];
  });
  byId("axes").replaceChildren(...parts);

  const longest = (LONGEST_BAR * orbit.distance) / focal;
  const power = 10 ** Math.floor(Math.log10(longest));
  const length = power * ([5, 2].find((times) => times * power <= longest) ?? 1);
  const [value, unit] = !isInMetres ? [length, "units"] : length < 1 ? [1000 * length, "mm"] : [length, "m"];
  byId("scale").textContent = `${Number(value.toPrecision(1))} ${unit}`;
  byId("scale").style.width = `${(length * focal) / orbit.distance}px`;
}
