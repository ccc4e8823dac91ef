import { byId, element } from "./dom.js";
/** @import {Scene, State, Switch} from "./scene.js" */

/** Its parts, with each flag as code, which is not broken across lines. @param {string} sentence */
const withFlags = (sentence) => sentence.split(/(--[a-z-]+)/).map((part, rank) => (rank % 2 ? element("code", "", part) : part));

/** The title, the advice, the switches of the layers, and the button that shows what was hidden. */
export class Panel {
  /** @param {Scene} scene @param {(layer: Switch) => void} switched */
  constructor(scene, switched) {
    document.title = `${scene.title} · geons`;
    byId("title").textContent = scene.title;
    byId("summary").textContent = scene.summary;
    byId("advice").hidden = scene.advice.length === 0;
    byId("advice").append(element("ul", "", ...scene.advice.map((sentence) => element("li", "", ...withFlags(sentence)))));
    /** @type {Switch[]} */
    const names = scene.layers.map(({ name }) => name).filter((name) => name !== "outlines");
    if (scene.cuts.length > 0) names.push("cutaway");
    this.switches = names.map((name) => {
      const button = byId("layers").appendChild(element("button", "", name));
      button.addEventListener("click", () => switched(name));
      return { name, button };
    });
  }

  /** @param {State} state */
  show({ shown, hidden }) {
    for (const { name, button } of this.switches) button.ariaPressed = String(shown.has(name));
    Object.assign(byId("unhide"), { hidden: hidden.size === 0, textContent: `Show ${hidden.size} hidden` });
  }
}
