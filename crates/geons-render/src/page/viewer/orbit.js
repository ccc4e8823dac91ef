import { along, clamp, cross, dot, scaled, unit } from "./vector.js";
/** @import {Framing, Place, Vector} from "./scene.js" */

/** The tangent of half the angle that the window's shorter side spans. */
const HALF_VIEW = 0.33;
/** In radians: just short of straight down, where the heading is lost. */
const STEEPEST = 1.55;

/** A camera that turns about a point and keeps its horizon level. */
export class Orbit {
  /** @param {Framing} framing @param {HTMLElement} window Its size is the picture's. */
  constructor(framing, window) {
    this.framing = framing;
    this.window = window;
    const { eye, center, up } = framing;
    const backward = unit(along(eye, center, -1));
    const side = cross(up, backward);
    this.east = unit(Math.hypot(...side) > 0.01 ? side : cross(up, Math.abs(up[1]) < 0.9 ? [0, 1, 0] : [0, 0, 1]));
    this.firstPitch = clamp(Math.asin(clamp(dot(backward, up), -1, 1)), -STEEPEST, STEEPEST);
    this.target = center;
    this.yaw = 0;
    this.pitch = 0;
    this.distance = 0;
    /** Whether it is where `reset` put it. */
    this.isHome = true;
    this.reset();
  }

  /** From the framing's side, as near as shows all but a few strays of its subject. */
  reset() {
    const { center, radius, points, corners } = this.framing;
    [this.target, this.yaw, this.pitch, this.isHome] = [center, 0, this.firstPitch, true];
    const { right, top, backward, focal } = this.axes();
    /** @param {Vector} point */
    const needed = (point) => {
      const offset = along(point, center, -1);
      const across = Math.abs(dot(offset, right)) / this.window.clientWidth;
      const down = Math.abs(dot(offset, top)) / this.window.clientHeight;
      return dot(offset, backward) + 2.2 * focal * Math.max(across, down);
    };
    const forPoints = points.map(needed).toSorted((a, b) => a - b)[Math.floor(0.995 * points.length)] || 0;
    this.distance = corners.map(needed).reduce((a, b) => Math.max(a, b), Math.max(forPoints, radius));
  }

  /** Whether the eye is behind a plane. @param {[Vector, Vector]} plane A point and a normal. */
  isBehind([point, normal]) {
    return dot(along(this.axes().eye, point, -1), normal) < 0;
  }

  /** The camera's unit vectors and place, and its focal length in CSS pixels. */
  axes() {
    const { up } = this.framing;
    const right = along(scaled(this.east, Math.cos(this.yaw)), cross(up, this.east), Math.sin(this.yaw));
    const level = cross(right, up);
    const backward = along(scaled(level, Math.cos(this.pitch)), up, Math.sin(this.pitch));
    const focal = Math.min(this.window.clientWidth, this.window.clientHeight) / (2 * HALF_VIEW);
    return { right, top: cross(backward, right), backward, level, eye: along(this.target, backward, this.distance), focal };
  }

  /** By a drag of so many CSS pixels. @param {number} x @param {number} y */
  turn(x, y) {
    this.isHome = false;
    this.yaw -= 0.006 * x;
    this.pitch = clamp(this.pitch + 0.006 * y, -STEEPEST, STEEPEST);
  }

  /** What lies at the target follows the drag. @param {number} x @param {number} y */
  pan(x, y) {
    const { right, top, focal } = this.axes();
    this.isHome = false;
    this.target = along(along(this.target, right, (-x * this.distance) / focal), top, (y * this.distance) / focal);
  }

  /** @param {number} factor Of the distance. @param {Place} [place] What is seen there stays there. */
  zoom(factor, place) {
    const before = this.distance;
    this.distance = clamp(before * factor, 0.002 * this.framing.radius, 100 * this.framing.radius);
    const [x, y] = place ? this.fromMiddle(place) : [0, 0];
    this.pan(x * (1 - before / this.distance), y * (1 - before / this.distance));
  }

  /** Leaves the eye where it is, and moves the target as deep as what lies `range` away at `place`. @param {Place} place @param {number} range */
  focusOn(place, range) {
    const { eye, backward, focal } = this.axes();
    this.distance = (range * focal) / Math.hypot(focal, ...this.fromMiddle(place));
    this.target = along(eye, backward, -this.distance);
  }

  /** So that a ball fills most of the view. @param {Vector} center @param {number} radius */
  goTo(center, radius) {
    this.target = center;
    this.zoom((1.5 * radius) / HALF_VIEW / this.distance);
  }

  /** @param {Place} place */
  fromMiddle({ x, y }) {
    return [x - this.window.clientWidth / 2, y - this.window.clientHeight / 2];
  }

  /** In CSS pixels from the top left; null behind the camera. @param {Vector} point */
  project(point) {
    const { right, top, backward, eye, focal } = this.axes();
    const offset = along(point, eye, -1);
    const scale = -focal / dot(offset, backward);
    const { clientWidth, clientHeight } = this.window;
    const [x, y] = [clientWidth / 2 + scale * dot(offset, right), clientHeight / 2 - scale * dot(offset, top)];
    return scale > 0 ? { x, y } : null;
  }

  /** From an offset from the eye to clip space, by columns. The far plane is at infinity. */
  clipFromOffset() {
    const { right, top, backward, focal } = this.axes();
    const [x, y] = [(2 * focal) / this.window.clientWidth, (2 * focal) / this.window.clientHeight];
    const columns = [0, 1, 2].flatMap((axis) => [x * right[axis], y * top[axis], -backward[axis], -backward[axis]]);
    return [...columns, 0, 0, -0.04 * this.distance, 0];
  }
}
