import { loadPicture } from "./buffers.js";
import { showCompass } from "./compass.js";
import { byId } from "./dom.js";
import { steer } from "./gestures.js";
import { listenToKeys } from "./keys.js";
import { List } from "./list.js";
import { Orbit } from "./orbit.js";
import { Panel } from "./panel.js";
import { Renderer } from "./renderer.js";
import { Tags } from "./tags.js";
/** @import {Scene, State} from "./scene.js" */

/** @type {Scene} */
const scene = JSON.parse(byId("scene").textContent);
/** @type {State} */
const state = {
  shown: new Set(["cutaway", ...scene.layers.filter((layer) => layer.isShown).map(({ name }) => name)]),
  selected: null,
  hidden: new Set(),
};
const canvas = /** @type {HTMLCanvasElement} */ (byId("view"));
const orbit = new Orbit(scene.framing, canvas);
const tags = new Tags(scene.items, orbit);
/** @type {Renderer | null} */
let renderer = null;
let isDrawDue = false;

/** Nothing is drawn while nothing changes. */
function redraw() {
  if (isDrawDue) return;
  isDrawDue = true;
  requestAnimationFrame(() => {
    isDrawDue = false;
    if (!renderer) return;
    renderer.draw(state);
    showCompass(orbit, scene.isInMetres);
    tags.place(state, renderer.keeper(state));
    byId("notice").hidden = true;
  });
}

function showState() {
  panel.show(state);
  list.show(state);
  redraw();
}

/** @param {number | null} item */
function select(item) {
  state.selected = item;
  showState();
}

/** @template Member @param {Set<Member>} set @param {Member} member */
function toggle(set, member) {
  if (!set.delete(member)) set.add(member);
  showState();
}

function goTo() {
  const item = scene.items[state.selected ?? -1];
  if (item?.center) orbit.goTo(item.center, item.radius);
  redraw();
}

function toggleHidden() {
  if (state.selected !== null && scene.items[state.selected].center) toggle(state.hidden, state.selected);
}

function goHome() {
  orbit.reset();
  redraw();
}

const panel = new Panel(scene, (layer) => toggle(state.shown, layer));
const list = new List(scene.items, { chose: (item) => select(item === state.selected ? null : item), goTo, toggleHidden });
showState();

steer(byId("world"), orbit, {
  moved: redraw,
  clicked: (place, pressed) => {
    const tag = pressed instanceof Element ? pressed.closest(".tag") : null;
    select(tag instanceof HTMLElement ? Number(tag.dataset.item) : (renderer?.pick(state, place).item ?? null));
  },
  rangeAt: (place) => renderer?.pick(state, place).range ?? null,
});
listenToKeys(orbit, redraw, { escape: () => select(null), g: goTo, h: toggleHidden, r: goHome, "/": () => list.filter.focus() });
byId("world").addEventListener("dblclick", goTo);
byId("home").addEventListener("click", goHome);
byId("unhide").addEventListener("click", () => {
  state.hidden.clear();
  showState();
});
new ResizeObserver(() => {
  tags.forget();
  if (orbit.isHome) orbit.reset();
  redraw();
}).observe(canvas);

const pictures = await Promise.all(scene.images.map(loadPicture));
const gl = canvas.getContext("webgl2");
if (gl) {
  const start = () => {
    renderer = new Renderer(gl, scene, pictures, orbit);
    redraw();
  };
  // A phone takes the context away from a page in the background, and gives it back only if asked.
  canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
  canvas.addEventListener("webglcontextrestored", start);
  start();
} else {
  byId("notice").textContent = "This browser has WebGL 2 turned off, so only the list can be shown.";
}
