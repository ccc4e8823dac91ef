// The program's pages in headless Chromium, and its GLB files in Khronos's validator.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { validateBytes } from "gltf-validator";
import { chromium } from "playwright-core";
import { ODD_NAME, writeAssets, writeScenes } from "./samples.js";

const target = fileURLToPath(new URL("../../target", import.meta.url));
const folder = join(target, "page-checks");
const DESKTOP = { viewport: { width: 1280, height: 760 } };
const PHONE = { viewport: { width: 390, height: 780 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };

const args = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"];
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
const scratch = await browser.newPage({ viewport: { width: 32, height: 32 } });
after(() => browser.close());

rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
await scratch.setContent('<body style="background: #f0f">');
writeScenes(folder);
writeAssets(folder, await scratch.screenshot());
for (const command of [
  "demo -o .",
  "train scenes -o odd.geons --scenes 60",
  "shapes scenes/scans/table.pcd -o shapes.html -o shapes.glb",
  "shapes scenes/scans/table.pcd --kinds torus -o nothing.html -o nothing.glb",
  "shapes demo.glb -o mesh.html",
  "find scenes/scans/table.pcd -m odd.geons -o find.html -o find.glb",
  "find scenes/scans/table.pcd --explain --min-probability 1 -o explain.html",
  "place scenes/scans/table.pcd -m odd.geons --assets assets -o from-obj.glb",
  "place scenes/scans/table.pcd -m odd.geons --assets from-obj.glb -o place.html -o from-glb.glb",
]) {
  execFileSync(join(target, "release/geons"), command.split(" "), { cwd: folder });
}

/** Runs `check` on a page once it is drawn, and fails on any error in its console and any request. */
async function visit(name, device, check) {
  const page = await browser.newPage(device);
  const [url, faults] = [pathToFileURL(join(folder, `${name}.html`)).href, []];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (line) => (line.type() === "error" || /INVALID/.test(line.text())) && faults.push(line.text()));
  page.on("request", (request) => request.url() !== url && !request.url().startsWith("data:") && faults.push(request.url()));
  try {
    await page.goto(url);
    await page.locator("#notice").waitFor({ state: "hidden" });
    await page.screenshot({ path: join(folder, `${name}-${device === PHONE ? "phone" : "desktop"}.png`) });
    await check(page);
  } finally {
    await page.close();
    assert.deepEqual(faults, []);
  }
}

/** Of the canvas alone: the share that is drawn on, and the number and middle of its magenta pixels. */
async function look(page) {
  const style = "#stage > :not(canvas) { display: none } #stage { background: black }";
  const picture = await page.locator("#view").screenshot({ scale: "css", style });
  return scratch.evaluate(async (bytes) => {
    const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${bytes}`)).blob());
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    let [drawn, magenta, x, y] = [0, 0, 0, 0];
    for (let pixel = 0; 4 * pixel < data.length; pixel++) {
      const [red, green, blue] = data.subarray(4 * pixel);
      drawn += Number(red + green + blue > 60);
      if (Math.min(red, blue) < green + 80) continue;
      [magenta, x, y] = [magenta + 1, x + (pixel % image.width), y + Math.floor(pixel / image.width)];
    }
    return { drawn: (4 * drawn) / data.length, magenta, position: { x: x / magenta, y: y / magenta } };
  }, picture.toString("base64"));
}

const selected = (page) => page.locator("li.selected .name").allTextContents();

for (const [name, device] of [["demo", DESKTOP], ["demo", PHONE], ["shapes", DESKTOP], ["nothing", DESKTOP], ["mesh", DESKTOP]]) {
  test(`${name}.html draws its scan at ${device.viewport.width} pixels`, () =>
    visit(name, device, async (page) => {
      assert.ok((await look(page)).drawn > 0.05);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), device.viewport.width);
    }));
}

test("a category's name stays text, and its row shows its measures", () =>
  visit("find", DESKTOP, async (page) => {
    assert.deepEqual((await page.locator("#tags span").allTextContents()).map((tag) => /^\d (.+) \d+%$/.exec(tag)[1]).toSorted(), [ODD_NAME, "box"]);
    await page.locator("#items button", { hasText: ODD_NAME }).click();
    assert.deepEqual(await selected(page), [ODD_NAME]);
    assert.match(await page.locator("li.selected dl").textContent(), /Size[\d. ×]+ mm/);
    assert.equal(await page.locator("b").count(), 0);
  }));

test("rejected candidates have a layer, and rows that give the reason", () =>
  visit("explain", DESKTOP, async (page) => {
    await page.locator("#layers button", { hasText: "scan" }).click();
    await page.locator("#layers button", { hasText: "primitives" }).click();
    assert.ok((await look(page)).drawn > 0);
    await page.locator("#layers button", { hasText: "rejected" }).click();
    assert.equal((await look(page)).drawn, 0);
    assert.match(await page.locator("#items").textContent(), /under the least probability/);
  }));

test("a click selects, the mouse steers, and the layers switch", () =>
  visit("place", DESKTOP, async (page) => {
    const [view, first] = [page.locator("#view"), await look(page)];
    assert.ok(first.magenta > 1000, "the texture has come through OBJ and GLB");
    await view.click({ position: first.position });
    assert.deepEqual(await selected(page), [ODD_NAME]);
    await page.keyboard.press("Escape");
    assert.deepEqual(await selected(page), []);

    await page.mouse.wheel(0, 400);
    assert.ok((await look(page)).magenta < 0.7 * first.magenta);
    for (const button of ["left", "right"]) {
      await page.click("#home");
      await page.mouse.move(600, 200);
      await page.mouse.down({ button });
      await page.mouse.move(800, 200);
      await page.mouse.up({ button });
      assert.ok((await look(page)).position.x > first.position.x + 40, button);
    }

    const layers = page.locator("#layers button");
    assert.deepEqual(await layers.allTextContents(), ["scan", "primitives", "graph", "objects", "virtual"]);
    await page.click("#home");
    await layers.nth(0).click();
    await layers.nth(4).click();
    assert.equal((await look(page)).drawn, 0);
    for (const layer of [1, 2, 3]) {
      await layers.nth(layer).click();
      assert.ok((await look(page)).drawn > 0, `layer ${layer}`);
      await layers.nth(layer).click();
    }
  }));

test("on a phone, a tap selects and a pinch zooms", () =>
  visit("place", PHONE, async (page) => {
    const first = await look(page);
    await page.locator("#view").tap({ position: first.position });
    assert.deepEqual(await selected(page), [ODD_NAME]);
    const session = await page.context().newCDPSession(page);
    for (const [type, apart] of [["touchStart", 100], ["touchMove", 50], ["touchEnd", 0]]) {
      const touchPoints = apart ? [-1, 1].map((side) => ({ x: 195 + side * apart, y: 220 })) : [];
      await session.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
    const { magenta } = await look(page);
    assert.ok(magenta > 0 && magenta < 0.5 * first.magenta);
  }));

for (const name of ["demo", "shapes", "nothing", "find", "from-obj", "from-glb"]) {
  test(`${name}.glb is valid`, async () => {
    const { issues, info } = await validateBytes(new Uint8Array(readFileSync(join(folder, `${name}.glb`))));
    assert.deepEqual(issues.messages.filter(({ severity }) => severity < 2), []);
    assert.equal(info.hasTextures, name.startsWith("from"));
    assert.equal(info.totalTriangleCount > 0, name !== "nothing");
  });
}
