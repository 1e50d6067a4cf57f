// The blocks, the headings and the filters of the pair matrix.

import assert from "node:assert/strict";
import { test } from "node:test";
import { cell, eventually, isInView, open, part, shows } from "./support.js";

test("no block has a blank row or column, and the address names the block", async (t) => {
  const page = await open(t, "menus", { view: "pairs" });
  const blanks = () =>
    page.locator("tbody tr:has(td)").evaluateAll((all) => {
      const rows = all.map((row) =>
        [...row.querySelectorAll("td")].map((cell) => cell.matches(".missed")),
      );
      const columns = rows[0].map((_, at) => rows.map((row) => row[at]));
      return [...rows, ...columns].filter((line) => !line.includes(true)).length;
    });
  // Only the menus can follow an item, so the rows of the menus themselves come apart.
  await shows(page.locator(".pagers p"), ["1 of 5"]);
  assert.equal(await page.locator("[scope=col]").count(), 10);
  assert.equal(await page.locator("td.impossible").count(), 0);

  await page.goto(`${page.url()}&block=4-1`);
  await page.getByRole("button", { name: "Next rows" }).click();
  await shows(page.locator(".pagers p"), ["5 of 5", "1 of 3"]);
  assert.equal(await blanks(), 0);
  await page.getByRole("button", { name: "Next columns" }).click();
  await shows(page.locator("[scope=row]"), ["m4", "m5", "m6", "m7", "m8"]);
  assert.equal(await blanks(), 0);
  await page.reload();
  await shows(page.locator(".pagers p"), ["5 of 5", "2 of 3"]);
  await page.goBack();
  await shows(page.locator(".pagers p"), ["5 of 5", "1 of 3"]);
});

test("the headings stay in view, and the search narrows either side or both", async (t) => {
  const page = await open(t, "large", { view: "pairs", event: "Main.e90", next: "Main.e140" });
  const headings = [
    "[scope=colgroup] bdi",
    "[scope=rowgroup] bdi",
    ".chosen th",
    '[scope=col][title="Main.e140"]',
  ];
  for (const selector of [...headings, "[aria-selected]"]) {
    assert.ok(await isInView(page.locator(selector)), selector);
  }

  const size = () =>
    Promise.all(["row", "col"].map((scope) => page.locator(`[scope=${scope}]`).count()));
  await page.getByRole("searchbox").fill("e24");
  await eventually(size, [11, 11]);
  await page.getByRole("link", { name: "before them" }).click();
  await eventually(size, [100, 11]);
  await page.getByRole("searchbox").fill("Main.e240 → Main.e249");
  await eventually(size, [1, 1]);
  assert.equal(await page.locator("td").getAttribute("class"), "written edge");
});

test("related pairs are marked and can be shown alone, with those across a menu", async (t) => {
  const page = await open(t, "explored", { view: "pairs" });
  const kind = async (/** @type {string} */ next) =>
    (await cell(page, "Pad (stamp)", next)).getAttribute("class");
  assert.equal(await kind("Undo"), "generated related");
  assert.equal(await kind("Zoom"), "generated");
  assert.equal(await kind("Double"), "impossible edge");

  await page.getByLabel("Related only").click();
  await page.locator("#related:checked:focus").waitFor();
  assert.equal(await kind("Zoom"), "impossible");
  assert.equal(await kind("Double"), "written edge");
  await (await cell(page, "Pad (wipe)", "Double")).click();
  await shows(page.locator(".relation"), ["Related: both change stamps"]);
  await shows(part(page, "Steps").getByRole("link"), [
    "Main.wipe",
    "Main.edit",
    "Main.edit.double",
  ]);
});

test("a related pair in Test next gives its reason, and leads to its steps", async (t) => {
  const page = await open(t, "explored");
  await page
    .getByRole("button", { name: /^Show more/ })
    .first()
    .click();
  const gap = page.locator(".gaps li", { hasText: /→ Main\.edit → Main\.edit\.double/ }).first();
  await shows(gap.locator(".hint code"), ["stamps"]);
  await gap.getByRole("link").click();
  await shows(part(page, "Steps").getByRole("link").last(), ["Main.edit.double"]);
  await page.getByRole("link", { name: "Show in the matrix" }).click();
  await eventually(() => page.locator("[aria-selected]:not(.impossible)").count(), 1);
});
