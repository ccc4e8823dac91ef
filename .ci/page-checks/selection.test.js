// Finding one thing among many: by its row, and by its tag.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP, drawn, look, PHONE, selected, SMALL_PHONE, TURNED_PHONE, visit } from "./harness.js";

const column = (page, name) => page.locator(`.row:visible .${name}`).allTextContents();

test("a selected shape shows through what hides it, and the view can go to it", () =>
  visit("room-shapes", DESKTOP, async (page) => {
    assert.equal((await look(page, "green")).count, 0, "the table hides the drum");
    await page.locator(".row", { hasText: "cylinder" }).click();
    const through = await look(page, "green");
    assert.ok(through.count > 500);
    await page.getByRole("button", { name: "Go to" }).click();
    const [near, view] = [await look(page, "green"), await page.locator("#view").boundingBox()];
    assert.ok(near.count > 10 * through.count);
    assert.ok(Math.hypot(near.position.x - view.width / 2, near.position.y - view.height / 2) < 40);
  }));

test("one shape can be hidden, and shown again", () =>
  visit("room-shapes", DESKTOP, async (page) => {
    const view = await page.locator("#view").boundingBox();
    await page.locator(".row", { hasText: "cylinder" }).click();
    const { position } = await look(page, "green");
    const clickThere = () => page.mouse.click(view.x + position.x, view.y + position.y + 5);
    await page.keyboard.press("Escape");
    await drawn(page);
    await clickThere();
    assert.deepEqual(await selected(page), ["plane"]);
    await page.getByRole("button", { name: "Hide" }).click();
    assert.ok((await look(page, "green")).count > 500);
    await page.keyboard.press("Escape");
    await drawn(page);
    await clickThere();
    assert.deepEqual(await selected(page), ["cylinder"]);
    await page.keyboard.press("Escape");
    await page.getByRole("button", { name: "Show 1 hidden" }).click();
    assert.equal((await look(page, "green")).count, 0);
  }));

for (const device of [DESKTOP, PHONE, SMALL_PHONE, TURNED_PHONE]) {
  test(`each of 13 tags selects its own object at ${device.viewport.width} pixels`, () =>
    visit("clutter", device, async (page) => {
      const tags = await page.locator(".tag:visible p").all();
      assert.equal(tags.length, 13);
      for (const tag of tags) {
        const { x, y, width, height } = await tag.boundingBox();
        await (device.hasTouch ? page.touchscreen.tap(x + width / 2, y + height / 2) : page.mouse.click(x + width / 2, y + height / 2));
        assert.equal(await page.textContent("li.selected .index"), await tag.locator(".index").textContent());
      }
    }));
}

test("the list names floors and walls, gives index and area, and can be sorted and filtered", async () => {
  await visit("room-shapes", DESKTOP, async (page) => {
    const names = await column(page, "name");
    assert.deepEqual(await column(page, "index"), names.map((_, index) => String(index)));
    assert.ok(Math.abs(parseFloat((await column(page, "area"))[names.indexOf("floor")]) - 20) < 1);
    await page.selectOption("#order", "name");
    assert.deepEqual(await column(page, "name"), names.toSorted());
    assert.notDeepEqual(names, names.toSorted());
    await page.selectOption("#order", "area");
    const areas = (await column(page, "area")).map((text) => parseFloat(text) * (text.endsWith("cm²") ? 1e-4 : 1));
    assert.deepEqual(areas, areas.toSorted((a, b) => b - a));
    for (const [filter, left] of [["WALL", Array(4).fill("wall")], ["2", [names[2]]], ["zebra", []]]) {
      await page.fill("#filter", filter);
      assert.deepEqual(await column(page, "name"), left);
      assert.equal(await page.locator("#no-match").isVisible(), left.length === 0);
    }
  });
  await visit("room", DESKTOP, async (page) => {
    assert.deepEqual((await column(page, "name")).filter((name) => /floor|wall/.test(name)), ["floor", ...Array(4).fill("wall")]);
  });
});
