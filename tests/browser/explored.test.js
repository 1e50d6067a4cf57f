// What a real run of the explorer leaves in the report.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { cell, eventually, open, part, reports, shows, tab } from "./support.js";

test("a blocked pair says why, in the matrix, in its event and in the findings", async (t) => {
  const page = await open(t, "explored", { view: "pairs", gaps: "1" });
  const blocked = await cell(page, "Pad (wipe)", "Undo");
  assert.match((await blocked.getAttribute("aria-label")) ?? "", /^Blocked/);
  await blocked.click();
  await shows(page.locator("aside h2"), ["Pad (wipe) → Undo"]);
  await page.locator("aside").getByText("Main.undo was disabled").waitFor();
  await shows(page.locator("aside h3"), ["Source of Pad (wipe)", "Source of Undo"]);
  await page.locator("aside .trail").getByRole("link", { name: "Main.wipe" }).click();
  await shows(part(page, "Blocked after it").getByRole("link"), ["Undo"]);

  await page.goto(page.url().replace(/#.*/, "#view=findings"));
  await page.getByRole("link", { name: "Main.undo was disabled" }).click();
  await shows(page.locator("aside .state .badge"), ["Blocked"]);
});

test("the findings name every blocked pair of a reason, and the search finds each", async (t) => {
  const page = await open(t, "explored", { view: "pairs" });
  const inMatrix = await page.locator("td.blocked").count();
  await tab(page, "Findings").click();
  const pairs = page.locator(".findings .sequence");
  await eventually(() => pairs.count(), inMatrix);

  await tab(page, "Overview").click();
  await page.getByRole("searchbox").fill("disabled wipe");
  await shows(page.locator("main h2"), ["Blocked (1)"]);
  await pairs.getByText("Main.wipe").click();
  await shows(page.locator("aside h2"), ["Pad (wipe) → Undo"]);
});

test("Test next begins with the text report's gaps, reasons and places", async (t) => {
  const page = await open(t, "explored");
  const plain = (/** @type {string} */ text) => text.replace(/[\s`]/g, "");
  const text = readFileSync(join(reports, "explored.txt"), "utf8");
  const printed = text.split("Most useful gaps")[1].split("--show-missing")[0];
  const shown = await page.locator(".gaps li").allTextContents();
  assert.equal(plain(shown.slice(0, 5).join("")), plain(printed));
});

test("a shrunk failure has its message, its place, its steps and its test", async (t) => {
  const page = await open(t, "explored", { view: "findings" });
  const failure = page.locator("section", { hasText: "Failures (1)" });
  await shows(failure.locator("strong"), ["panic: grid is no <img src=x>"]);
  assert.equal(await page.locator("img").count(), 0);
  assert.match(await failure.locator(".place").innerText(), /^src\/lib\.rs:39/);
  await shows(failure.locator(".trail a"), ["Main.grid", "Main.print"]);
  await shows(failure.locator(".steps li"), []);
  assert.match(await failure.locator("pre").innerText(), /#\[test\][^]*Grid[^]*Print/i);
  await failure.getByRole("link", { name: "Main.print" }).click();
  await shows(page.locator("aside h2"), ["Print"]);
});

test("a failure shows its gestures where one of them is no event", async (t) => {
  const page = await open(t, "dragged", { q: "drag by" });
  const steps = ["click Main.grid", "drag `<img src=x>` by 5, 0", "click Main.print"];
  await shows(page.locator(".findings .steps li"), steps);
  await shows(page.locator(".findings .trail a"), ["Main.grid", "Main.print"]);
});

test("a skeleton has the explorer's start, and opens at its steps", async (t) => {
  const page = await open(t, "explored", { event: "Main.wipe", next: "Main.zoom" });
  const listing = part(page, "Test skeleton").locator("pre");
  const code = await listing.innerText();
  assert.match(code, /^fn start\([^]*^fn main_wipe_then_main_zoom\(\) \{\n.*\n.* = start\(/m);
  assert.doesNotMatch(code, /todo!/);
  const [above, below] = await listing.evaluate((element) => {
    const text = document.createRange();
    text.selectNodeContents(element);
    const [all, shown] = [text, element].map((it) => it.getBoundingClientRect());
    return [all.top < shown.top, all.bottom > shown.bottom];
  });
  assert.deepEqual({ above, below }, { above: true, below: false });
});
