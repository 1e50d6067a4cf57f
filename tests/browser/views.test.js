// Navigating, filtering and selecting with the mouse.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, open, part, shows, tab } from "./support.js";

test("the overview has the verdict, the criteria, the changes and the table", async (t) => {
  const page = await open(t, "notes");
  await shows(page.locator(".verdict h2"), ["Failed"]);
  await shows(page.locator(".criteria h2"), [
    "Events",
    "Interactions",
    "Invocations",
    "Terminations",
  ]);
  const events = page.locator(".criteria .card").first();
  await shows(events.locator(".figure"), ["42.8%6/14"]);
  await shows(events.locator(".change span"), ["▼ 1 lost", "▲ 1 gained"]);
  await shows(page.locator(".card details[open] li"), [
    "event Main.quit",
    "pair Main.file → Main.quit",
  ]);
  const row = page
    .getByRole("row")
    .filter({ has: page.getByRole("link", { name: "Open", exact: true }) });
  await shows(row.locator("b"), ["75.0%", "12.5%", "0%"]);
});

test("a node of the graph leads to its dialog, and Back returns", async (t) => {
  const page = await open(t, "notes");
  await page.getByRole("link", { name: /^Confirm events 0%/ }).click();
  await shows(page.locator("h1"), ["Confirm"]);
  await shows(page.locator(".spot.never"), ["yes", "no"]);
  await tab(page, "Pairs").click();
  await shows(page.getByRole("grid").locator("[scope=row]"), ["yes", "no"]);
  await page.goBack();
  await page.goBack();
  await shows(page.locator("h1"), ["notes"]);
});

test("an outline lies on its widget, and tells what has followed it", async (t) => {
  const page = await open(t, "sketch", { view: "interface" });
  const image = page.getByRole("img", { name: /main window/ });
  assert.equal(await image.evaluate((/** @type {HTMLImageElement} */ it) => it.naturalWidth), 320);
  await shows(page.locator(".scope h2"), ["Main", "File"]);
  assert.equal(await page.locator(".picture .never").count(), 4);

  // The red button is 120 by 40 points, under the menu's button.
  const box = (await image.boundingBox()) ?? assert.fail();
  await page.mouse.click(box.x + 110, box.y + 50);
  await shows(page.locator("aside h2"), ["Draw"]);
  await shows(part(page, "Followed by").getByRole("link"), ["Draw", "undo"]);
  await shows(part(page, "Never followed by").locator("h3"), ["Never followed by (5)"]);
  await shows(part(page, "Tests").getByRole("link"), ["undoes"]);
  assert.match(await page.locator(".source .here").innerText(), /add_sized/);
  assert.equal(await page.locator(".spot.written").getAttribute("data-event"), "Main.undo");
});

test("a cell shows its tests, its reason, or the steps and a skeleton to copy", async (t) => {
  const page = await open(t, "notes", { view: "pairs" });
  const row = page.getByRole("row").filter({ has: page.getByRole("rowheader", { name: "type" }) });
  await row.getByRole("gridcell", { name: "Covered by a generated test" }).click();
  await shows(page.locator("aside h2"), ["type → type"]);
  await shows(part(page, "Tests").getByRole("link"), ["planned"]);
  await row.getByRole("gridcell", { name: "Excluded" }).click();
  await page.locator("aside").getByText("by design").waitFor();
  await row.getByRole("gridcell", { name: "Impossible" }).first().click();
  await shows(page.locator("aside .state"), ["Impossible"]);
  await page.locator("td.written").first().click();
  await shows(page.locator("aside h2"), ["file → open"]);
  await shows(part(page, "Tests").getByRole("link"), ["cancels", "opens"]);

  // The shortest way to Confirm is from Main, but only the one from Open returns there.
  await page.getByRole("navigation", { name: "Components" }).getByText("Confirm").click();
  await shows(page.locator("h1"), ["Confirm"]);
  await page.locator("tbody tr", { hasText: "yes" }).locator("td").last().click();
  const steps = ["Main.file", "Main.open", "Open.delete", "Confirm.yes", "Open.cancel"];
  await shows(part(page, "Steps").getByRole("link"), steps);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.getByRole("button", { name: "Copy" }).click();
  await page.getByRole("button", { name: "Copied" }).waitFor();
  const code = await page.evaluate(() => navigator.clipboard.readText());
  assert.match(code, /^fn start\([^]*\n#\[test\]\nfn confirm_yes_then_open_cancel\(\) \{/);
  assert.deepEqual(code.match(/(?<=\/\/ )\w+\.\w+/g), steps);
});

test("a test shows its sequence and what it alone covers", async (t) => {
  const page = await open(t, "notes", { view: "tests" });
  await page.getByRole("link", { name: "cancels" }).click();
  await shows(part(page, "Sequence").getByRole("link"), ["Main.file", "Main.open", "Open.cancel"]);
  await shows(part(page, "Only").getByRole("link"), ["Open.cancel", "Main.open → Open.cancel"]);
});

test("the search and the filter narrow the views, and a link keeps them", async (t) => {
  const page = await open(t, "sketch");
  await page.getByRole("searchbox").fill("CONFIRM");
  await shows(page.locator("main .event"), ["Confirm.yes", "Confirm.no"]);
  await page.getByRole("searchbox").fill("file clear");
  await shows(page.locator("main .event"), ["Main.file.clear"]);
  await page.getByRole("searchbox").fill("");
  await shows(page.locator("h1"), ["pictured"]);

  await tab(page, "Pairs").click();
  await page.getByLabel("Gaps only").check();
  await page.getByRole("searchbox").fill("main.file.");
  await shows(page.locator("[scope=row]"), ["Clear", "About"]);
  await shows(page.locator("[scope=col]"), ["Close", "No"]);
  await page.locator("td.missed").first().click();
  await shows(page.locator("aside h2"), ["Clear → No"]);

  await page.reload();
  await shows(page.locator("[scope=col]"), ["Close", "No"]);
  await shows(page.locator("aside h2"), ["Clear → No"]);
  assert.equal(await page.getByRole("searchbox").inputValue(), "main.file.");
  assert.ok(await page.getByLabel("Gaps only").isChecked());
});

test("the filter hides what is excluded, and puts what was never performed first", async (t) => {
  const page = await open(t, "notes", { view: "findings" });
  await shows(page.locator("main h2"), ["Exclusions (1)"]);
  await page.getByLabel("Gaps only").check();
  await shows(page.locator("main h2"), []);
  await tab(page, "Events").click();
  await page.getByRole("searchbox").fill("open.");
  await shows(page.locator("main .event"), ["Open.delete", "Open.pick", "Open.ok", "Open.cancel"]);
  await tab(page, "Pairs").click();
  await page.getByRole("searchbox").fill("main.type ->");
  await shows(page.locator("[scope=col]"), ["file", "type"]);
});

test("a large matrix and a long list come in parts", async (t) => {
  const page = await open(t, "large", { view: "pairs", event: "Main.e240", next: "Main.e249" });
  assert.equal(await page.locator("[aria-selected]").getAttribute("class"), "written");
  await shows(page.locator(".pagers p"), ["3 of 3", "2 of 2"]);
  await page.getByRole("button", { name: "Previous rows" }).click();
  await shows(page.locator("[scope=row]").first(), ["e100"]);
  await tab(page, "Events").click();
  await page.getByRole("button", { name: "Show more (50 left)" }).click();
  await eventually(() => page.locator("tbody tr").count(), 250);
});

test("the chooser switches between applications, and is hidden where there is one", async (t) => {
  const page = await open(t, "workspace", { view: "events" });
  const chooser = page.locator("#application");
  const own = page.locator("main .event", { hasText: /Main\.(write|scroll)/ });
  await shows(chooser.locator("option"), ["editor", "viewer"]);
  await shows(own, ["Main.write"]);
  await chooser.selectOption("viewer");
  await shows(own, ["Main.scroll"]);
  await page.reload();
  assert.equal(await chooser.inputValue(), "viewer");
  await page.goBack();
  await shows(own, ["Main.write"]);

  const lone = await open(t, "notes");
  assert.ok(await lone.locator("#application").isHidden());
});

test("the theme follows the system until one is chosen", async (t) => {
  const page = await open(t, "notes");
  const colour = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await colour();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await colour(), light);
  await page.getByLabel("Theme").selectOption("Light");
  assert.equal(await colour(), light);
  await page.reload();
  assert.equal(await colour(), light);
});
