import { uploadMesh, uploadTexture } from "./buffers.js";
import { linkProgram } from "./shaders.js";
import { along, unit } from "./vector.js";
/** @import {Orbit} from "./orbit.js" */
/** @import {Draw, LayerName, Place, Scene, State} from "./scene.js" */

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
/** The share of its distance by which each layer is drawn nearer: primitives over their points, the graph over all. */
const LIFTS = { scan: 0, primitives: 0.012, graph: 0.7, objects: 0.004, rejected: 0.004, virtual: 0.002, outlines: 0.004 };
/** Of the selected item, where something else stands in front of it. */
const THROUGH_OPACITY = 0.8;

export class Renderer {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Scene} scene
   * @param {(TexImageSource | null)[]} pictures One for each of the scene's images.
   * @param {Orbit} orbit
   */
  constructor(gl, scene, pictures, orbit) {
    this.gl = gl;
    this.scene = scene;
    this.orbit = orbit;
    this.isPicking = false;
    this.program = linkProgram(gl);
    this.meshes = scene.meshes.map((mesh) => uploadMesh(gl, this.program, mesh));
    this.textures = pictures.map((picture) => uploadTexture(gl, picture));
    this.white = uploadTexture(gl, null);
    this.owner = gl.getAttribLocation(this.program, "owner");
    /** @type {Map<string, WebGLUniformLocation | null>} */
    this.locations = new Map();
    gl.useProgram(this.program);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    gl.disable(gl.DITHER);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);

    // One texel for each owner, on texture unit 1: whether it is hidden.
    gl.uniform1i(gl.getUniformLocation(this.program, "hidden"), 1);
    gl.activeTexture(gl.TEXTURE1);
    uploadTexture(gl, null);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);

    // A target of one pixel, in which the item under the pointer is drawn as its number.
    this.picking = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.picking);
    for (const [attachment, format] of [[gl.COLOR_ATTACHMENT0, gl.RGBA8], [gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT24]]) {
      const buffer = gl.createRenderbuffer();
      gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
      gl.renderbufferStorage(gl.RENDERBUFFER, format, 1, 1);
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, buffer);
    }
  }

  /** @param {State} state */
  draw(state) {
    const { gl } = this;
    const { clientWidth, clientHeight } = this.orbit.window;
    const ratio = Math.min(devicePixelRatio, 2);
    const [width, height] = [clientWidth, clientHeight].map((side) => Math.round(side * ratio));
    if (gl.canvas.width !== width || gl.canvas.height !== height) Object.assign(gl.canvas, { width, height });
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.enable(gl.BLEND);
    this.begin(state, ratio, false);
    this.drawLayers(state, null);
    if (this.focusOf(state) === null) return;
    // Once more over all else. Its depths go first, so that only its nearest side is blended in.
    gl.clear(gl.DEPTH_BUFFER_BIT);
    for (const opacity of [0, THROUGH_OPACITY]) {
      this.set({ opacity });
      this.drawLayers(state, state.selected);
    }
  }

  /** The index of the item at a place, and how far from the eye the scene is there. @param {State} state @param {Place} place */
  pick(state, { x, y }) {
    const { gl } = this;
    const { clientWidth, clientHeight } = this.orbit.window;
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.picking);
    gl.viewport(-Math.round(x), Math.round(y) - clientHeight, clientWidth, clientHeight);
    gl.disable(gl.BLEND);
    this.begin(state, 1.5, true);
    this.drawLayers(state, null);
    const pixel = new Uint8Array(4);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
    const [owner, range] = [pixel[0] + 256 * pixel[1], pixel[2] + 256 * pixel[3]];
    return { item: owner > 0 ? owner - 1 : null, range: range > 0 ? this.orbit.distance * 2 ** ((range - 32768) / 4096) : null };
  }

  /** What tells whether a thing is left by the cuts that are made for this view. @param {State} state */
  keeper({ shown }) {
    const made = this.scene.cuts.map((plane) => shown.has("cutaway") && this.orbit.isBehind(plane));
    return (/** @type {number[]} */ cuts = []) => !cuts.some((cut) => made[cut]);
  }

  /** The selected item, if it is to be seen. @param {State} state */
  focusOf({ selected, hidden }) {
    return selected !== null && this.scene.items[selected].center && !hidden.has(selected) ? selected : null;
  }

  /** Clears the target, and sets what holds for all layers. @param {State} state @param {number} pointScale @param {boolean} isPicking */
  begin(state, pointScale, isPicking) {
    const { gl, orbit } = this;
    const { eye, right, level, focal } = orbit.axes();
    const { up } = this.scene.framing;
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    this.isPicking = isPicking;
    this.set({
      clipFromOffset: orbit.clipFromOffset(),
      eye,
      up,
      key: unit(along(along(up, level, 0.62), right, -0.62)),
      focal: focal * pointScale,
      selected: (this.focusOf(state) ?? -1) + 1,
      covering: Number(state.shown.has("virtual")),
      isPicking: Number(isPicking),
      orbitRadius: orbit.distance,
      opacity: 1,
    });
    const rows = Math.ceil((this.scene.items.length + 1) / 256);
    const hidden = new Uint8Array(256 * rows);
    for (const item of state.hidden) hidden[item + 1] = 255;
    gl.activeTexture(gl.TEXTURE1);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.R8, 256, rows, 0, gl.RED, gl.UNSIGNED_BYTE, hidden);
    gl.activeTexture(gl.TEXTURE0);
  }

  /** @param {State} state @param {number | null} only An item to draw alone, and uncut. */
  drawLayers(state, only) {
    const { shown, selected } = state;
    const isKept = only === null ? this.keeper(state) : () => true;
    const isTinted = shown.has("objects") || !this.scene.items.some((item) => item.role === "object");
    this.set({ only: (only ?? -1) + 1 });
    // What can be seen through comes last.
    for (const isClear of [false, true]) {
      for (const { name, draws } of this.scene.layers) {
        this.set({ tinting: Number(name === "scan" && isTinted) });
        for (const draw of draws) {
          const isOn = shown.has(name) || (draw.item === selected && (name === "objects" || name === "outlines"));
          const isWanted = only === null || (draw.item ?? only) === only;
          if (isOn && isWanted && isKept(draw.cuts) && (draw.color?.[3] ?? 1) < 1 === isClear) this.drawOne(draw, name, isKept);
        }
      }
    }
  }

  /** @param {Draw} draw @param {LayerName} layer @param {(cuts: number[]) => boolean} isKept */
  drawOne(draw, layer, isKept) {
    const { gl } = this;
    const { arrays, points, corners, hasNormals } = this.meshes[draw.mesh];
    const isNode = layer === "graph" && corners === 0;
    const base = draw.color ?? [1, 1, 1, 1];
    this.set({
      sceneFromMesh: draw.matrix ?? IDENTITY,
      base,
      lift: LIFTS[layer] + (isNode ? 0.05 : 0),
      isRinged: Number(isNode),
      radius: draw.radius ?? 0,
      roughness: draw.roughness ?? 1,
      cutoff: draw.cutoff ?? 0,
      isPoints: Number(corners === 0),
      isLit: Number(hasNormals && (layer === "virtual" || layer === "primitives")),
    });
    gl.depthMask(this.isPicking || base[3] === 1);
    gl.bindTexture(gl.TEXTURE_2D, this.textures[draw.image ?? -1] ?? this.white);
    gl.bindVertexArray(arrays);
    gl.vertexAttrib1f(this.owner, (draw.item ?? -1) + 1);
    let first = 0;
    for (const { count, cuts } of draw.runs ?? [{ count: corners / 3 || points, cuts: [] }]) {
      if (isKept(cuts) && corners > 0) gl.drawElements(gl.TRIANGLES, 3 * count, gl.UNSIGNED_INT, 12 * first);
      else if (isKept(cuts) && count > 0) gl.drawArrays(gl.POINTS, first, count);
      first += count;
    }
    gl.depthMask(true);
  }

  /** @param {Record<string, number | number[]>} uniforms */
  set(uniforms) {
    const { gl, locations } = this;
    for (const [name, value] of Object.entries(uniforms)) {
      if (!locations.has(name)) locations.set(name, gl.getUniformLocation(this.program, name));
      const location = locations.get(name) ?? null;
      if (typeof value === "number") gl.uniform1f(location, value);
      else if (value.length === 3) gl.uniform3fv(location, value);
      else if (value.length === 4) gl.uniform4fv(location, value);
      else gl.uniformMatrix4fv(location, false, value);
    }
  }
}
