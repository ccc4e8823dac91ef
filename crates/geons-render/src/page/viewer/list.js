import { byId, colored, element } from "./dom.js";
/** @import {Item, State} from "./scene.js" */

/** Each order, and whether an item has what it goes by. Ties stay in the result's own order. */
const ORDERS = /** @type {Record<string, {compare: (a: Item, b: Item) => number, suits: (item: Item) => boolean}>} */ ({
  index: { compare: () => 0, suits: () => true },
  name: { compare: (a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }), suits: () => true },
  area: { compare: (a, b) => (b.area?.[0] ?? 0) - (a.area?.[0] ?? 0), suits: (item) => item.area !== null },
  probability: { compare: (a, b) => (b.probability ?? 0) - (a.probability ?? 0), suits: (item) => item.probability !== null },
});

/** A number stands for an index, and any other word for a part of a name, a note or a kind. @param {Item} item @param {string} word */
function matches(item, word) {
  if (/^\d+$/.test(word)) return item.index === Number(word) || item.name.includes(word);
  const kind = item.measures.find(([name]) => name === "Kind")?.[1] ?? "";
  return [item.name, item.note, kind].some((text) => text.toLowerCase().includes(word));
}

/** The list of items, with the room's surfaces after the rest. The selected row is open. */
export class List {
  /** @param {Item[]} items @param {{chose: (item: number) => void, goTo: () => void, toggleHidden: () => void}} listener */
  constructor(items, listener) {
    this.rows = items.map((item, index) => {
      const note = item.note || (item.percentage ?? "");
      const cells = { index: String(item.index ?? ""), name: item.name, note, area: item.area?.[1] ?? "" };
      const button = element("button", "row", ...Object.entries(cells).map(([name, text]) => element("span", name, text)));
      button.title = [item.name, note].filter(Boolean).join(", ");
      button.addEventListener("click", () => listener.chose(index));
      return { item, button, line: colored(element("li", item.center ? "" : "absent", button), item) };
    });
    /** @type {number | null} */
    this.selected = null;
    this.measures = element("dl", "");
    this.hide = element("button", "");
    this.hide.addEventListener("click", listener.toggleHidden);
    const goTo = element("button", "", "Go to");
    goTo.addEventListener("click", listener.goTo);
    this.actions = element("p", "actions", goTo, this.hide);
    this.heading = element("li", "heading", "Surfaces");

    this.filter = /** @type {HTMLInputElement} */ (byId("filter"));
    this.order = /** @type {HTMLSelectElement} */ (byId("order"));
    for (const [name, { suits }] of Object.entries(ORDERS)) {
      if (name === "index" || items.some(suits)) this.order.add(new Option(`By ${name}`, name));
    }
    byId("tools").hidden = items.length < 2;
    this.filter.addEventListener("input", () => this.applyFilter());
    this.order.addEventListener("change", () => this.sort());
    this.sort();
  }

  sort() {
    const sorted = this.rows.toSorted((a, b) => ORDERS[this.order.value].compare(a.item, b.item));
    /** @param {boolean} areSurfaces */
    const lines = (areSurfaces) => sorted.filter(({ item }) => (item.role === "surface") === areSurfaces).map(({ line }) => line);
    byId("items").replaceChildren(...lines(false), this.heading, ...lines(true));
    this.applyFilter();
  }

  /** The selected row stays, since it may have been chosen in the scene. */
  applyFilter() {
    const words = this.filter.value.toLowerCase().split(/\s+/).filter(Boolean);
    this.rows.forEach(({ item, line }, index) => {
      line.hidden = index !== this.selected && !words.every((word) => matches(item, word));
    });
    this.heading.hidden = this.rows.every(({ item, line }) => line.hidden || item.role !== "surface");
    byId("no-match").hidden = words.length === 0 || this.rows.some(({ line }) => !line.hidden);
  }

  /** It scrolls only to a row that is newly selected. @param {State} state */
  show({ selected, hidden }) {
    this.rows.forEach(({ line, button }, index) => {
      line.classList.toggle("selected", index === selected);
      line.classList.toggle("unseen", hidden.has(index));
      button.ariaExpanded = String(index === selected);
    });
    this.hide.textContent = selected !== null && hidden.has(selected) ? "Show" : "Hide";
    if (selected === this.selected) return;
    this.selected = selected;
    this.applyFilter();
    this.measures.remove();
    this.actions.remove();
    if (selected === null) return;
    const { item, line, button } = this.rows[selected];
    this.measures.replaceChildren(...item.measures.flatMap(([name, text]) => [element("dt", "", name), element("dd", "", text)]));
    line.append(...(item.center ? [this.actions] : []), this.measures);
    // Where the open row is taller than the list, its head comes first.
    for (const part of [line, button]) part.scrollIntoView({ block: "nearest" });
  }
}
