// What a page draws, and how it is steered.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP, drawn, look, PHONE, selected, visit } from "./harness.js";
import { LONG_NAME, ODD_NAME } from "./samples.js";

for (const [name, device] of [["demo", DESKTOP], ["demo", PHONE], ["shapes", DESKTOP], ["nothing", DESKTOP], ["mesh", DESKTOP]]) {
  test(`${name}.html draws its scan at ${device.viewport.width} pixels`, () =>
    visit(name, device, async (page) => {
      assert.ok((await look(page)).drawn > 0.05);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), device.viewport.width);
    }));
}

test("a category's name stays text, and its row shows its measures", () =>
  visit("find", DESKTOP, async (page) => {
    assert.deepEqual((await page.locator(".tag").allTextContents()).map((tag) => /^\d(.+?)\d+%$/.exec(tag)[1]).toSorted(), [ODD_NAME, LONG_NAME]);
    await page.locator(".row", { hasText: ODD_NAME }).click();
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
    const [view, first] = [page.locator("#world"), await look(page)];
    assert.ok(first.count > 1000, "the texture has come through OBJ and GLB");
    await view.click({ position: first.position });
    assert.deepEqual(await selected(page), [ODD_NAME]);
    await page.keyboard.press("Escape");
    assert.deepEqual(await selected(page), []);

    await page.mouse.wheel(0, 400);
    assert.ok((await look(page)).count < 0.7 * first.count);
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
    await page.locator("#world").tap({ position: first.position });
    assert.deepEqual(await selected(page), [ODD_NAME]);
    const session = await page.context().newCDPSession(page);
    for (const [type, apart] of [["touchStart", 100], ["touchMove", 50], ["touchEnd", 0]]) {
      const touchPoints = apart ? [-1, 1].map((side) => ({ x: 195 + side * apart, y: 220 })) : [];
      await session.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
    const { count } = await look(page);
    assert.ok(count > 0 && count < 0.5 * first.count);
  }));

test("a room stays cut open as the view turns", () =>
  visit("room", DESKTOP, async (page) => {
    for (let side = 0; side < 4; side++) {
      assert.ok((await look(page)).count > 20_000, "the floor is seen");
      const names = await page.locator(".tag.surface:visible").allTextContents();
      assert.ok(names.includes("floor") && names.includes("wall") && names.length < 5, String(names));
      await page.mouse.move(500, 100);
      await page.mouse.down();
      await page.mouse.move(762, 100);
      await page.mouse.up();
    }
    await page.locator("#layers button", { hasText: "cutaway" }).click();
    assert.ok((await look(page)).count < 2000);
  }));

test("the wheel zooms to the pointer, and the scale follows", () =>
  visit("place", DESKTOP, async (page) => {
    const [first, view] = [await look(page), await page.locator("#view").boundingBox()];
    const pixelsPerMillimetre = async () =>
      (await page.locator("#scale").boundingBox()).width / Number(/^(\d+) mm$/.exec(await page.textContent("#scale"))[1]);
    assert.ok(Math.abs(first.position.x - view.width / 2) > 100);
    await page.mouse.move(view.x + first.position.x, view.y + first.position.y);
    await page.mouse.wheel(0, -300);
    const { count, position } = await look(page);
    assert.ok(count > 1.7 * first.count);
    assert.ok(Math.hypot(position.x - first.position.x, position.y - first.position.y) < 10);
    // The globe is 100 mm across, and the scale holds at its near side.
    const across = (2 * Math.sqrt(count / Math.PI)) / (await pixelsPerMillimetre());
    assert.ok(across > 80 && across < 110, String(across));
  }));

test("the axes turn with the view", () =>
  visit("room", DESKTOP, async (page) => {
    const tip = (axis) => page.locator(`#axes line.${axis}`).evaluate((line) => [line.x2.baseVal.value, line.y2.baseVal.value]);
    const [x, y] = [await tip("x"), await tip("y")];
    assert.ok(Math.abs(y[0]) < 0.5 && y[1] < -10, "y is up");
    await page.keyboard.press("ArrowLeft");
    await drawn(page);
    assert.notDeepEqual(await tip("x"), x);
  }));

test("a page with nothing found says what to try, and no other does", async () => {
  for (const [name, advice] of [["nothing", /Nothing was found.*--kinds/s], ["explain", /Nothing was found.*--min-probability/s]]) {
    await visit(name, DESKTOP, async (page) => assert.match(await page.locator("#advice:visible").textContent(), advice));
  }
  await visit("find", DESKTOP, async (page) => assert.ok(await page.locator("#advice").isHidden()));
});
