/** @import {Orbit} from "./orbit.js" */
/** @import {Item, LayerName, Scene, State} from "./scene.js" */

/** With more objects than this, only the selected one is named in the scene. */
const MOST_TAGS = 40;

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no element ${id}`);
  return found;
}

/**
 * Every text of the scene goes through here or through `textContent`, and so is never read as markup.
 * @param {string} tag @param {string} className @param {(Node | string)[]} children
 */
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** @param {HTMLElement} part @param {Item} item */
function colored(part, item) {
  part.style.setProperty("--color", `rgb(${item.color.join(" ")})`);
  return part;
}

/** The list of items, the switches of the layers, and the names in the scene. */
export class Panel {
  /** @param {Scene} scene @param {{chose: (item: number) => void, switched: (layer: LayerName) => void}} listener */
  constructor(scene, listener) {
    this.scene = scene;
    document.title = `${scene.title} · geons`;
    byId("title").textContent = scene.title;
    byId("summary").textContent = scene.summary;
    this.switches = scene.layers.filter(({ name }) => name !== "outlines").map(({ name }) => {
      const button = byId("layers").appendChild(element("button", "", name));
      button.addEventListener("click", () => listener.switched(name));
      return { name, button };
    });
    this.rows = scene.items.map((item, index) => {
      const button = element("button", "", element("span", "name", item.name), element("span", "note", item.note || (item.percentage ?? "")));
      button.addEventListener("click", () => listener.chose(index));
      return byId("items").appendChild(colored(element("li", item.center ? "" : "absent", button), item));
    });
    this.measures = element("dl", "");
    this.objects = scene.items.filter((item) => item.role === "object");
  }

  /** @param {State} state */
  show({ shown, selected }) {
    for (const { name, button } of this.switches) button.ariaPressed = String(shown.has(name));
    this.rows.forEach((row, index) => {
      row.classList.toggle("selected", index === selected);
      row.children[0].ariaExpanded = String(index === selected);
    });
    this.measures.remove();
    if (selected === null) return;
    const { measures } = this.scene.items[selected];
    this.measures.replaceChildren(...measures.flatMap(([name, text]) => [element("dt", "", name), element("dd", "", text)]));
    this.rows[selected].append(this.measures);
    this.rows[selected].scrollIntoView({ block: "nearest" });
  }

  /** @param {State} state @param {Orbit} orbit */
  placeTags({ shown, selected }, orbit) {
    const all = shown.has("objects") && this.objects.length <= MOST_TAGS ? this.objects : [];
    const isKept = (/** @type {Item} */ item) => !item.cuts?.some((cut) => orbit.isBehind(this.scene.cuts[cut]));
    const planes = this.scene.items.filter((item) => item.role === "plane" && isKept(item));
    const tags = (selected === null ? [...planes, ...all] : [this.scene.items[selected]]).flatMap((item) => {
      const at = item.anchor && orbit.project(item.anchor);
      if (!at) return [];
      const tag = colored(element("span", "", [item.index, item.name, item.percentage].join(" ").trim()), item);
      Object.assign(tag.style, { left: `${at.x}px`, top: `${at.y}px` });
      return [tag];
    });
    byId("tags").replaceChildren(...tags);
  }
}
