// Has the program write its pages and GLB files, and opens the pages as files in headless Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { writeAssets, writeClutter, writeRoom, writeScenes } from "./samples.js";

const target = fileURLToPath(new URL("../../target", import.meta.url));
export const folder = join(target, "page-checks");
export const DESKTOP = { viewport: { width: 1280, height: 760 } };
const phone = (width, height) => ({ viewport: { width, height }, hasTouch: true, isMobile: true });
export const PHONE = { ...phone(390, 780), deviceScaleFactor: 2 };
export const SMALL_PHONE = phone(320, 568);
export const TURNED_PHONE = phone(740, 360);

const args = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"];
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
const scratch = await browser.newPage({ viewport: { width: 32, height: 32 } });
after(() => browser.close());

rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
await scratch.setContent('<body style="background: #f0f">');
writeScenes(folder);
writeClutter(folder);
writeRoom(folder);
writeAssets(folder, await scratch.screenshot());
for (const command of [
  "demo -o .",
  "train scenes -o odd.geons --scenes 60",
  "shapes scenes/scans/table.pcd -o shapes.html -o shapes.glb",
  "shapes scenes/scans/table.pcd --kinds torus -o nothing.html -o nothing.glb",
  "shapes room.xyz -o room-shapes.html",
  "find room.xyz -o room.html",
  "find clutter.pcd -o clutter.html",
  "shapes demo.glb -o mesh.html",
  "find scenes/scans/table.pcd -m odd.geons -o find.html -o find.glb",
  "find scenes/scans/table.pcd --explain --min-probability 1 -o explain.html",
  "place scenes/scans/table.pcd -m odd.geons --assets assets -o from-obj.glb",
  "place scenes/scans/table.pcd -m odd.geons --assets from-obj.glb -o place.html -o from-glb.glb",
]) {
  execFileSync(join(target, "release/geons"), command.split(" "), { cwd: folder });
}

/** Runs `check` on a page once it is drawn, and fails on any error in its console and any request. */
export async function visit(name, device, check) {
  const page = await browser.newPage(device);
  const [url, faults] = [pathToFileURL(join(folder, `${name}.html`)).href, []];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (line) => (line.type() === "error" || /INVALID/.test(line.text())) && faults.push(line.text()));
  page.on("request", (request) => request.url() !== url && !request.url().startsWith("data:") && faults.push(request.url()));
  try {
    await page.goto(url);
    await page.locator("#notice").waitFor({ state: "hidden" });
    await page.screenshot({ path: join(folder, `${name}-${device.viewport.width}.png`) });
    await check(page);
  } finally {
    await page.close();
    assert.deepEqual(faults, []);
  }
}

/** Of the canvas alone: the share that is drawn on, and the number and middle of its magenta pixels, or its green ones. */
export async function look(page, hue = "magenta") {
  const style = "#overlay, #world > :not(canvas) { visibility: hidden } #stage { background: black }";
  const picture = await page.locator("#view").screenshot({ scale: "css", style });
  return scratch.evaluate(async ([bytes, isGreen]) => {
    const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${bytes}`)).blob());
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    let [drawn, count, x, y] = [0, 0, 0, 0];
    for (let pixel = 0; 4 * pixel < data.length; pixel++) {
      const [red, green, blue] = data.subarray(4 * pixel);
      drawn += Number(red + green + blue > 60);
      if (isGreen ? green < Math.max(red, blue) + 50 : Math.min(red, blue) < green + 80) continue;
      [count, x, y] = [count + 1, x + (pixel % image.width), y + Math.floor(pixel / image.width)];
    }
    return { drawn: (4 * drawn) / data.length, count, position: { x: x / count, y: y / count } };
  }, [picture.toString("base64"), hue === "green"]);
}

export const selected = (page) => page.locator("li.selected .name").allTextContents();

/** Waits until what has changed is drawn. */
export const drawn = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
