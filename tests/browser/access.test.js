// The keyboard, screen readers and people who cannot tell the colours apart.

import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { eventually, open, shows, tab } from "./support.js";

/** @param {import("playwright-core").Page} page */
const focus = (page) =>
  page.evaluate(
    () => document.activeElement?.getAttribute("data-event") ?? document.activeElement?.id,
  );

test("an outline is selected with the keyboard, and Escape goes back to it", async (t) => {
  const page = await open(t, "sketch", { view: "interface" });
  for (const key of ["Tab", "Enter", "Tab", "Tab"]) await page.keyboard.press(key);
  assert.equal(await focus(page), "Main.draw");
  await page.keyboard.press("Enter");
  await eventually(() => focus(page), "details");
  await page.keyboard.press("Escape");
  await eventually(() => focus(page), "Main.draw");
  assert.ok(await page.locator("aside").isHidden());
  await page.keyboard.press("/");
  await page.keyboard.type("thick");
  await eventually(() => page.locator(".spot").count(), 1);
  assert.equal(await focus(page), "search");
});

test("the arrow keys move through the matrix, and across its parts", async (t) => {
  const page = await open(t, "large");
  await tab(page, "Pairs").press("Enter");
  await page.locator("td[tabindex]").focus();
  for (const key of ["ArrowUp", "ArrowDown", "ArrowRight", "ArrowRight", "Enter"]) {
    await page.keyboard.press(key);
  }
  await shows(page.locator("aside h2"), ["e1 → e2"]);
  await page.keyboard.press("End");
  await page.keyboard.press("PageDown");
  await shows(page.locator("aside h2"), ["e11 → e249"]);
  await page.keyboard.press("Tab");
  assert.equal(await focus(page), "close");
  await page.keyboard.press("Enter");
  await eventually(() => page.locator("td:focus").count(), 1);
});

test("each state has a symbol of its own", async (t) => {
  for (const [view, count] of Object.entries({ interface: 5, pairs: 6 })) {
    const page = await open(t, "notes", { view });
    const symbols = await page
      .locator(".legend .mark")
      .evaluateAll((marks) => marks.map((mark) => getComputedStyle(mark).backgroundImage));
    assert.equal(new Set(symbols).size, count);
  }
});

/** @type {[string, Record<string, string>][]} */
const SCREENS = [
  ["notes", {}],
  ["sketch", { view: "interface", event: "Main.draw" }],
  ["notes", { view: "interface" }],
  ["notes", { view: "pairs", event: "Main.find", next: "Main.type" }],
  ["sketch", { view: "events", event: "About.close" }],
  ["notes", { view: "tests", test: "opens" }],
  ["explored", { view: "findings" }],
];

for (const [report, route] of SCREENS) {
  test(`axe finds nothing in the ${route.view ?? "overview"} of ${report}`, async (t) => {
    const page = await open(t, report, route);
    await page.evaluate(axe.source);
    for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
      await page.emulateMedia({ colorScheme });
      /** @type {axe.AxeResults} */
      const { violations, passes } = await page.evaluate("axe.run({ preload: false })");
      const found = violations.map(
        ({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`,
      );
      assert.deepEqual(found, []);
      assert.ok(passes.some(({ id }) => id === "color-contrast"));
    }
  });
}
