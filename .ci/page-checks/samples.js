// Inputs for the checks: depth frames of things on a table, a closed room, and a textured asset.

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const ODD_NAME = "</script><b>";
export const LONG_NAME = "a box whose name is far too long for a row or for a tag";
const [WIDTH, HEIGHT, FOCAL, PITCH] = [400, 300, 480, 0.6];
const EYE = [0, 0.42, 0.56];

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

function ballDepth(ray, center, radius) {
  const toCenter = center.map((part, axis) => part - EYE[axis]);
  const [a, b] = [dot(ray, ray), dot(ray, toCenter)];
  return (b - Math.sqrt(b * b - a * (dot(toCenter, toCenter) - radius ** 2))) / a;
}

function boxDepth(ray) {
  const sides = [[0.07, 0.19], [0, 0.08], [-0.045, 0.045]];
  const spans = sides.map((ends, axis) => ends.map((end) => (end - EYE[axis]) / ray[axis]));
  const entry = Math.max(...spans.map((span) => Math.min(...span)));
  return entry < Math.min(...spans.map((span) => Math.max(...span))) ? entry : NaN;
}

function save(folder, name, bytes) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), bytes);
}

/** Saves a frame of the table. `depthsOf` gives where a ray meets each thing on it; `saw` is told of each thing's pixels. */
function saveFrame(folder, name, depthsOf, saw) {
  const points = new Float32Array(3 * WIDTH * HEIGHT);
  for (let pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
    const [column, row] = [pixel % WIDTH, Math.floor(pixel / WIDTH)];
    const [x, y] = [(column - WIDTH / 2) / FOCAL, (row - HEIGHT / 2) / FOCAL];
    const ray = [x, -y * Math.cos(PITCH) - Math.sin(PITCH), y * Math.sin(PITCH) - Math.cos(PITCH)];
    const depths = [...depthsOf(ray), -EYE[1] / ray[1]];
    const seen = depths.indexOf(Math.min(...depths.filter((depth) => depth > 0)));
    const depth = depths[seen] + 0.001 * (((pixel * pixel * 0.618034) % 1) - 0.5);
    points.set([x * depth, y * depth, depth], 3 * pixel);
    if (seen < depths.length - 1) saw?.(seen, column, row);
  }
  const fields = "FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\n";
  const header = `${fields}WIDTH ${WIDTH}\nHEIGHT ${HEIGHT}\nPOINTS ${WIDTH * HEIGHT}\nDATA binary\n`;
  save(folder, name, Buffer.concat([Buffer.from(header), Buffer.from(points.buffer)]));
}

/** `scenes/`: a labelled ball with the odd name, and a box with the long one. */
export function writeScenes(folder) {
  const boxes = [0, 1].map(() => [WIDTH, HEIGHT, 0, 0]);
  const depthsOf = (ray) => [ballDepth(ray, [-0.11, 0.05, 0], 0.05), boxDepth(ray)];
  saveFrame(folder, "scenes/scans/table.pcd", depthsOf, (thing, column, row) => {
    const edges = [column - 4, row - 4, column + 4, row + 4];
    boxes[thing] = edges.map((edge, side) => (side < 2 ? Math.min : Math.max)(edge, boxes[thing][side]));
  });
  const objects = [ODD_NAME, LONG_NAME].map((category, index) => ({ category, box: boxes[index] }));
  save(folder, "scenes/truth/table.json", JSON.stringify({ objects }));
}

/** `clutter.pcd`: 13 balls in staggered rows. */
export function writeClutter(folder) {
  const centers = [4, 5, 4].flatMap((count, row) =>
    Array.from({ length: count }, (_, rank) => [0.095 * (rank - (count - 1) / 2), 0.035, -0.11 * row + 0.05]));
  saveFrame(folder, "clutter.pcd", (ray) => centers.map((center) => ballDepth(ray, center, 0.035)));
}

/** `room.xyz`: a closed room of 5 × 4 m with a magenta floor, and a drum under a wide table. +Y is up. */
export function writeRoom(folder) {
  const lines = ["x y z red green blue"];
  /** Over a sheet of these sides, in metres; `place` takes two shares from −½ to ½. */
  const cover = (sides, spacing, place, color = "150 150 150") => {
    const [columns, rows] = sides.map((side) => Math.round(side / spacing));
    for (let at = 0; at < columns * rows; at++) {
      const point = place(((at % columns) + 0.5) / columns - 0.5, (Math.floor(at / columns) + 0.5) / rows - 0.5);
      lines.push(`${point.map((part, axis) => (part + 0.002 * ((at * (at + axis) * 0.618034) % 1)).toFixed(4)).join(" ")} ${color}`);
    }
  };
  cover([5, 4], 0.04, (u, v) => [5 * u, 0, 4 * v], "255 0 255");
  cover([5, 4], 0.04, (u, v) => [5 * u, 2.6, 4 * v]);
  for (const side of [-1, 1]) {
    cover([5, 2.6], 0.04, (u, v) => [5 * u, 1.3 + 2.6 * v, 2 * side]);
    cover([4, 2.6], 0.04, (u, v) => [2.5 * side, 1.3 + 2.6 * v, 4 * u]);
  }
  cover([2.4, 2.2], 0.04, (u, v) => [2.4 * u, 0.75, 2.2 * v]);
  cover([1.26, 0.5], 0.02, (u, v) => [0.2 * Math.cos(2 * Math.PI * u), 0.27 + 0.5 * v, 0.2 * Math.sin(2 * Math.PI * u)]);
  save(folder, "room.xyz", lines.join("\n"));
}

/** `assets/`, with a globe in millimetres that has the PNG `texture` on it. */
export function writeAssets(folder, texture) {
  const lines = ["mtllib globe.mtl", "usemtl map"];
  const [rows, columns] = [13, 25];
  for (let corner = 0; corner < rows * columns; corner++) {
    const [u, v] = [(corner % columns) / (columns - 1), Math.floor(corner / columns) / (rows - 1)];
    const [radius, angle] = [30 * Math.sin(Math.PI * v), 2 * Math.PI * u];
    lines.push(`v ${radius * Math.cos(angle)} ${-30 * Math.cos(Math.PI * v)} ${-radius * Math.sin(angle)}`, `vt ${u} ${v}`);
    const quad = [-columns, 1 - columns, 1, 0].map((step) => `${corner + step}/${corner + step}`);
    if (u > 0 && v > 0) lines.push(`f ${quad.join(" ")}`);
  }
  save(folder, "assets/globe.obj", lines.join("\n"));
  save(folder, "assets/globe.mtl", "newmtl map\nKd 1 1 1\nmap_Kd map.png\n");
  save(folder, "assets/map.png", texture);
}
