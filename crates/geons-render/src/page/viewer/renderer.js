import { uploadMesh, uploadTexture } from "./buffers.js";
import { linkProgram } from "./shaders.js";
import { along, unit } from "./vector.js";
/** @import {Orbit} from "./orbit.js" */
/** @import {Draw, LayerName, Scene, State} from "./scene.js" */

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
/** The share of its distance by which each layer is drawn nearer: primitives over their points, the graph over all. */
const LIFTS = { scan: 0, primitives: 0.012, graph: 0.7, objects: 0.004, rejected: 0.004, virtual: 0.002, outlines: 0.004 };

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
    this.program = linkProgram(gl);
    this.meshes = scene.meshes.map((mesh) => uploadMesh(gl, this.program, mesh));
    this.textures = pictures.map((picture) => uploadTexture(gl, picture));
    this.white = uploadTexture(gl, null);
    this.owner = gl.getAttribLocation(this.program, "owner");
    /** @type {Map<string, WebGLUniformLocation | null>} */
    this.locations = new Map();
    gl.useProgram(this.program);
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);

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
    this.drawLayers(state, ratio, false);
  }

  /** The index of the item at a place in CSS pixels. @param {State} state @param {number} x @param {number} y */
  pick(state, x, y) {
    const { gl } = this;
    const { clientWidth, clientHeight } = this.orbit.window;
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.picking);
    gl.viewport(-Math.round(x), Math.round(y) - clientHeight, clientWidth, clientHeight);
    this.drawLayers(state, 1.5, true);
    const pixel = new Uint8Array(4);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
    const owner = pixel[0] + 256 * pixel[1];
    return owner > 0 ? owner - 1 : null;
  }

  /** @param {State} state @param {number} pointScale @param {boolean} isPicking */
  drawLayers({ shown, selected }, pointScale, isPicking) {
    const { gl, scene } = this;
    const { eye, right, level, focal } = this.orbit.axes();
    const { up } = scene.framing;
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    this.set({
      clipFromOffset: this.orbit.clipFromOffset(),
      eye,
      up,
      key: unit(along(along(up, level, 0.62), right, -0.62)),
      focal: focal * pointScale,
      selected: selected !== null && scene.items[selected].center ? selected + 1 : 0,
      covering: Number(shown.has("virtual")),
      isPicking: Number(isPicking),
    });
    const isTinted = shown.has("objects") || !scene.items.some((item) => item.role === "object");
    const made = scene.cuts.map((plane) => this.orbit.isBehind(plane));
    /** @param {number[]} cuts */
    const isKept = (cuts = []) => !cuts.some((cut) => made[cut]);
    // What can be seen through comes last.
    for (const isClear of [false, true]) {
      for (const { name, draws } of scene.layers) {
        this.set({ tinting: Number(name === "scan" && isTinted) });
        for (const draw of draws) {
          const isShown = draw.item === selected ? shown.has(name) || name === "objects" || name === "outlines" : shown.has(name) && isKept(draw.cuts);
          if (isShown && (draw.color?.[3] ?? 1) < 1 === isClear) this.drawOne(draw, name, isPicking, isKept);
        }
      }
    }
  }

  /** @param {Draw} draw @param {LayerName} layer @param {boolean} isPicking @param {(cuts: number[]) => boolean} isKept */
  drawOne(draw, layer, isPicking, isKept) {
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
    gl.depthMask(isPicking || base[3] === 1);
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
