// The program's GLB files in Khronos's validator.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { validateBytes } from "gltf-validator";
import { folder } from "./harness.js";

for (const name of ["demo", "shapes", "nothing", "find", "from-obj", "from-glb"]) {
  test(`${name}.glb is valid`, async () => {
    const { issues, info } = await validateBytes(new Uint8Array(readFileSync(join(folder, `${name}.glb`))));
    assert.deepEqual(issues.messages.filter(({ severity }) => severity < 2), []);
    assert.equal(info.hasTextures, name.startsWith("from"));
    assert.equal(info.totalTriangleCount > 0, name !== "nothing");
  });
}
