// The types of what `page/mod.rs` puts in the page. Lengths are metres, from the scan's origin.

/** @typedef {[number, number, number]} Vector */
/** @typedef {"scan" | "primitives" | "graph" | "objects" | "rejected" | "virtual" | "outlines"} LayerName */
/** @typedef {LayerName | "cutaway"} Switch */
/** @typedef {{x: number, y: number}} Place In CSS pixels from the top left of the view. */

/**
 * Arrays in base64, with one value for each position; one that is empty or missing has its default.
 * @typedef {object} Mesh
 * @property {string} position
 * @property {string} [normal] Without them it is not lit.
 * @property {string} [color] sRGB.
 * @property {string} [tint] sRGB with its item's colour, and 0 where a virtual object takes its place.
 * @property {string} [uv]
 * @property {string} [owner] Its item's index plus one.
 * @property {string} [width] A point's share of the draw's radius.
 * @property {string} [corners] Of the triangles. Without them, the positions are points.
 */

/**
 * @typedef {object} Draw
 * @property {number} mesh
 * @property {number | null} [image]
 * @property {number | null} [item]
 * @property {number[]} [matrix] By columns.
 * @property {number[]} [color] Linear RGB and opacity.
 * @property {number} [roughness]
 * @property {number} [cutoff] Where the image is less opaque than this, there is no surface.
 * @property {number} [radius] Of the widest point.
 * @property {number[]} [cuts] Any of these takes all of it away.
 * @property {{count: number, cuts: number[]}[]} [runs] Of its points or triangles, in order.
 */

/**
 * @typedef {object} Item
 * @property {number | null} index
 * @property {string} name
 * @property {number | null} probability
 * @property {string | null} percentage
 * @property {string} note
 * @property {Vector} color sRGB, up to 255.
 * @property {[string, string][]} measures
 * @property {Vector | null} center Null if it is not in the scene.
 * @property {number} radius About how far it reaches from there.
 * @property {[number, string] | null} area In square metres, and as text.
 * @property {Vector | null} anchor Where its name is shown.
 * @property {"object" | "surface" | "other"} role
 * @property {boolean} isNamed Whether it has a tag while it is not selected.
 * @property {number[]} [cuts] Any of these takes its name away.
 */

/** @typedef {{name: LayerName, isShown: boolean, draws: Draw[]}} Layer */
/** @typedef {{eye: Vector, center: Vector, radius: number, up: Vector, points: Vector[], corners: Vector[]}} Framing */

/**
 * @typedef {object} Scene
 * @property {string} title
 * @property {string} summary
 * @property {string[]} advice What to try, if nothing was found.
 * @property {boolean} isInMetres
 * @property {Framing} framing
 * @property {[Vector, Vector][]} cuts A point and a normal for each. It is made while the eye is behind that plane.
 * @property {Item[]} items
 * @property {Layer[]} layers
 * @property {Mesh[]} meshes
 * @property {string[]} images Data URLs.
 */

/** @typedef {{shown: Set<Switch>, selected: number | null, hidden: Set<number>}} State Items are given by their place in `items`. */
