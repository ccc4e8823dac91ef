import { byId, colored, drawing, element } from "./dom.js";
/** @import {Orbit} from "./orbit.js" */
/** @import {Item, State} from "./scene.js" */
/** @typedef {{x: number, y: number, width: number, height: number}} Box In CSS pixels, from its top left corner. */

/** More objects than this would hide the scene, so only the first ones in view are named. */
const MOST_TAGS = 40;
/** If the names would cover more than this share of the view, the tags have only their numbers. */
const MOST_COVER = 0.25;
/** Where a tag is tried, the nearest first, in halves of its height. */
const MOVES = Array.from({ length: 29 * 29 }, (_, at) => [(at % 29) - 14, Math.floor(at / 29) - 14])
  .toSorted((a, b) => Math.hypot(...a) - Math.hypot(...b));

/** @type {(a: Box, b: Box) => boolean} */
const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/** The names in the scene. None covers another or a control, so each can be clicked; a line leads to its object. */
export class Tags {
  /** @param {Item[]} items @param {Orbit} orbit */
  constructor(items, orbit) {
    this.items = items;
    this.orbit = orbit;
    /** Each is made when it is first needed. @type {Map<number, {tag: HTMLElement, sizes: DOMRect[]}>} */
    this.made = new Map();
  }

  /** With its size in full and as a number alone. @param {number} index */
  tagOf(index) {
    const item = this.items[index];
    const known = this.made.get(index);
    if (known) return known;
    const words = { index: item.role === "surface" ? null : item.index, name: item.name, share: item.percentage };
    const parts = Object.entries(words).flatMap(([name, text]) => (text === null ? [] : [element("span", name, String(text))]));
    const tag = colored(element("div", `tag ${item.role}`, element("p", "", ...parts)), item);
    [tag.title, tag.dataset.item] = [item.name, String(index)];
    byId("tags").append(tag);
    const sizes = [false, true].map((isBrief) => {
      tag.classList.toggle("brief", isBrief && item.role === "object");
      return tag.getBoundingClientRect();
    });
    this.made.set(index, { tag, sizes });
    return { tag, sizes };
  }

  /** Their sizes may follow the window's. */
  forget() {
    this.made.clear();
    byId("tags").replaceChildren();
  }

  /** @param {State} state @param {(cuts?: number[]) => boolean} isKept */
  place({ shown, selected, hidden }, isKept) {
    const view = this.orbit.window.getBoundingClientRect();
    const inView = this.items.flatMap((item, index) => {
      const isOn = item.isNamed && (item.role === "object" ? shown.has("objects") : shown.has("scan") && isKept(item.cuts));
      const at = (isOn || index === selected) && !hidden.has(index) && item.anchor && this.orbit.project(item.anchor);
      return at && at.x >= 0 && at.y >= 0 && at.x <= view.width && at.y <= view.height ? [{ item, index, at }] : [];
    });
    const wanted = inView.filter(({ index }, rank) => rank < MOST_TAGS || index === selected);
    const cover = wanted.map(({ index }) => this.tagOf(index).sizes[0]).reduce((sum, size) => sum + size.width * size.height, 0);
    const isBrief = cover > MOST_COVER * view.width * view.height;

    /** @type {Box[]} */
    const taken = [...document.querySelectorAll("#layers, #compass, #controls")].map((control) => {
      const { x, y, width, height } = control.getBoundingClientRect();
      return { x: x - view.x, y: y - view.y, width, height };
    });
    const lines = [];
    for (const { tag } of this.made.values()) tag.hidden = true;
    for (const { item, index, at } of wanted) {
      const { tag, sizes } = this.tagOf(index);
      const { width, height } = sizes[Number(isBrief)];
      // A surface's name lies on it, and gives way to those of the objects.
      const isFlat = item.role === "surface" && item.isNamed;
      const [left, top] = [at.x - width / 2, at.y - height / 2 - (isFlat ? 0 : 26)];
      /** @type {(move: number[]) => Box} */
      const moved = ([x, y]) => ({ x: left + (x * (height + 1)) / 2, y: top + (y * (height + 1)) / 2, width, height });
      /** @param {Box} box */
      const isFree = (box) =>
        box.x >= 0 && box.y >= 0 && box.x + width <= view.width && box.y + height <= view.height && !taken.some((other) => overlap(box, other));
      const move = (isFlat ? MOVES.slice(0, 9) : MOVES).find((own) => isFree(moved(own)));
      if (!move) continue;
      const box = moved(move);
      taken.push(box);
      Object.assign(tag, { hidden: false }).style.translate = `${Math.round(box.x)}px ${Math.round(box.y)}px`;
      tag.classList.toggle("brief", isBrief && item.role === "object");
      const isDim = selected !== null && index !== selected;
      tag.classList.toggle("dim", isDim);
      const path = `M${box.x + width / 2} ${box.y + height / 2}L${at.x} ${at.y}m-2 0a2 2 0 1 0 4 0a2 2 0 1 0-4 0`;
      if (!isFlat) lines.push(colored(drawing("path", { d: path, class: isDim ? "dim" : "" }), item));
    }
    byId("leaders").replaceChildren(...lines);
  }
}
