// One program draws everything: points and triangles, in colour or as their items and ranges.

const VERTEX = `#version 300 es
in vec3 position, normal, color;
in vec4 tint;
in vec2 uv;
in float owner, width;
uniform mat4 clipFromOffset, sceneFromMesh;
uniform vec3 eye;
uniform float radius, focal, lift, tinting, covering, only, isPoints;
uniform sampler2D hidden;
out vec3 offset, facing, paint;
out vec2 place;
out float presence;
flat out float item;

void main() {
  offset = (sceneFromMesh * vec4(position, 1)).xyz - eye;
  mat3 axes = mat3(sceneFromMesh);
  vec3 scale = vec3(length(axes[0]), length(axes[1]), length(axes[2]));
  facing = axes * (normal / scale * (scale.x / scale));
  paint = pow(mix(color, tint.rgb, tinting), vec3(2.2));
  place = uv;
  item = owner;
  presence = mix(1.0, tint.a, covering);
  presence *= 1.0 - texelFetch(hidden, ivec2(int(owner) % 256, int(owner) / 256), 0).r;
  if (only > 0.0 && owner != only) presence = 0.0;
  // Drawn nearer along the line of sight, which changes only what hides what.
  gl_Position = clipFromOffset * vec4(offset * (1.0 - lift), 1);
  if (isPoints > 0.0 && presence == 0.0) gl_Position = vec4(2, 2, 2, 1);
  gl_PointSize = clamp(2.0 * radius * width * focal * (1.0 - lift) / gl_Position.w, 1.5, 48.0);
}`;

const FRAGMENT = `#version 300 es
precision highp float;
in vec3 offset, facing, paint;
in vec2 place;
in float presence;
flat in float item;
uniform sampler2D image;
uniform vec4 base;
uniform vec3 up, key;
uniform float selected, roughness, cutoff, isPoints, isLit, isRinged, isPicking, opacity, orbitRadius;
out vec4 pixel;

void main() {
  vec3 face = cross(dFdx(offset), dFdy(offset));
  vec4 texel = texture(image, place);
  if (presence < 0.5 || texel.a < cutoff || (isPoints > 0.0 && length(gl_PointCoord - 0.5) > 0.5)) discard;
  if (isPicking > 0.0) {
    // The range is in 4096ths of an octave, about the distance to the target.
    float range = clamp(floor(32768.0 + 4096.0 * log2(length(offset) / orbitRadius)), 1.0, 65535.0);
    pixel = vec4(mod(item, 256.0), floor(item / 256.0), mod(range, 256.0), floor(range / 256.0)) / 255.0;
    return;
  }
  vec3 color = paint * base.rgb * pow(texel.rgb, vec3(2.2));
  if (isLit > 0.0) {
    // The light of the pictures: a lamp above the left shoulder, and a sky.
    vec3 normal = normalize(dot(facing, face) < 0.0 ? -facing : facing);
    float shine = max(dot(normal, normalize(key - normalize(offset))), 0.0);
    color *= 0.33 + 0.13 * dot(normal, up) + 0.72 * max(dot(normal, key), 0.0);
    color += 0.45 * (1.0 - roughness) * pow(shine, 8.0 + 70.0 * (1.0 - roughness));
  }
  if (isRinged > 0.0 && length(gl_PointCoord - 0.5) > 0.36) color = vec3(1);
  if (selected > 0.0 && item != selected) color = mix(color, vec3(dot(color, vec3(0.3))), 0.6) * 0.3;
  pixel = vec4(pow(color, vec3(1.0 / 2.2)), 1) * base.a * opacity;
}`;

/** @param {WebGL2RenderingContext} gl */
export function linkProgram(gl) {
  const program = gl.createProgram();
  for (const [stage, source] of /** @type {const} */ ([[gl.VERTEX_SHADER, VERTEX], [gl.FRAGMENT_SHADER, FRAGMENT]])) {
    const shader = gl.createShader(stage);
    if (!shader) throw new Error("WebGL 2 has stopped working");
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program) ?? "");
  return program;
}
