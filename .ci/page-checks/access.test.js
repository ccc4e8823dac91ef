// The page by keyboard, and on small screens.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { DESKTOP, drawn, folder, look, selected, SMALL_PHONE, TURNED_PHONE, visit } from "./harness.js";
import { LONG_NAME } from "./samples.js";

test("the keys work before any click, and the hint names them", () =>
  visit("place", DESKTOP, async (page) => {
    const first = await look(page);
    for (const key of ["ArrowDown", "Shift+ArrowLeft", "+", "-"]) {
      await page.keyboard.press(key);
      assert.notDeepEqual(await look(page), first, key);
      await page.keyboard.press("r");
    }
    assert.deepEqual(await look(page), first);
    await page.keyboard.press("/");
    await page.keyboard.type("+-gh");
    assert.equal(await page.inputValue("#filter"), "+-gh");
    assert.deepEqual(await look(page), first);
    await page.fill("#filter", "script");
    for (const key of ["Tab", "Tab", "Enter", "g"]) await page.keyboard.press(key);
    assert.ok((await look(page)).count > 2 * first.count);
    await page.keyboard.press("h");
    assert.equal((await look(page)).count, 0);
    const named = await page.locator("#hint kbd:visible").allTextContents();
    assert.equal(named.join(" "), "← ↑ ↓ → Shift + − Esc G H R /");
  }));

test("whatever has the focus shows it", () =>
  visit("find", DESKTOP, async (page) => {
    const stops = await page.locator("canvas, :is(button, input, select):visible").count();
    for (let stop = 0; stop < stops; stop++) {
      await page.keyboard.press("Tab");
      const { outlineStyle, outlineWidth } = await page.locator(":focus").evaluate((part) => {
        const style = getComputedStyle(part);
        return { outlineStyle: style.outlineStyle, outlineWidth: style.outlineWidth };
      });
      assert.deepEqual([outlineStyle, outlineWidth], ["solid", "2px"]);
    }
  }));

test("a name that is cut short has a tooltip", () =>
  visit("find", DESKTOP, async (page) => {
    for (const part of [".row", ".tag"].map((kind) => page.locator(kind, { hasText: LONG_NAME }))) {
      assert.ok(await part.locator(".name").evaluate((name) => name.scrollWidth > name.clientWidth));
      assert.ok((await part.getAttribute("title")).includes(LONG_NAME));
    }
  }));

test("switching a layer does not scroll the list", () =>
  visit("clutter", { viewport: { width: 1280, height: 560 } }, async (page) => {
    await page.locator(".row").first().click();
    assert.equal((await selected(page)).length, 1);
    const scrolled = await page.locator("#items").evaluate((list) => ((list.scrollTop = 1e4), list.scrollTop));
    await page.locator("#layers button", { hasText: "graph" }).click();
    assert.ok(scrolled > 200);
    assert.equal(await page.locator("#items").evaluate((list) => list.scrollTop), scrolled);
  }));

for (const [device, insets] of [
  [SMALL_PHONE, { top: 47, right: 0, bottom: 34, left: 0 }],
  [TURNED_PHONE, { top: 0, right: 47, bottom: 21, left: 47 }],
]) {
  const { width, height } = device.viewport;
  for (const name of ["place", "room"]) {
    test(`${name}.html fits ${width} × ${height} with a notch, and its targets are 44 pixels`, () =>
      visit(name, device, async (page) => {
        await (await page.context().newCDPSession(page)).send("Emulation.setSafeAreaInsetsOverride", { insets });
        await page.locator(".row").first().tap();
        await page.getByRole("button", { name: "Hide" }).tap();
        await page.keyboard.press("Escape");
        await page.locator(".row").nth(1).tap();
        await drawn(page);
        await page.screenshot({ path: join(folder, `${name}-${width}-notch.png`) });
        const boxes = await page.locator(":is(button, input, select, .tag, #compass):visible").evaluateAll((parts) =>
          parts.map((part) => ({ text: part.textContent, isOnStage: Boolean(part.closest("#stage")), ...part.getBoundingClientRect().toJSON() })));
        assert.ok(boxes.length > 12);
        for (const box of boxes) {
          assert.ok(box.width >= 44 && box.height >= 44, `${box.text} is small`);
          assert.ok(box.left >= insets.left && box.right <= width - insets.right, `${box.text} is past a side`);
          if (!box.isOnStage) continue;
          assert.ok(box.top >= insets.top && box.bottom <= height - insets.bottom, `${box.text} is past an end`);
          const meets = (other) => other.isOnStage && box.left < other.right - 1 && other.left < box.right - 1 && box.top < other.bottom - 1 && other.top < box.bottom - 1;
          assert.equal(boxes.filter(meets).length, 1, `${box.text} is covered`);
        }
        assert.ok(await page.locator("aside").evaluate((aside) => aside.scrollWidth <= aside.clientWidth));
      }));
  }
}
