// Getting from the report to what needs a test, and back.

import assert from "node:assert/strict";
import { test } from "node:test";
import { cell, eventually, isInView, open, part, shows, tab } from "./support.js";

test("each event of a widget has an outline of its own that can be clicked", async (t) => {
  const page = await open(t, "explored", { view: "interface" });
  const [stamp, wipe] = ["stamp", "wipe"].map((name) =>
    page.locator(`.picture [data-event="Main.${name}"]`),
  );
  assert.equal(await stamp.getAttribute("aria-label"), "Pad (stamp): Pairs missing");
  assert.equal(await wipe.getAttribute("aria-label"), "Pad (wipe): Only in generated tests");
  const [left, right] = [await stamp.boundingBox(), await wipe.boundingBox()];
  assert.ok(left && right && left.x + left.width <= right.x && left.y === right.y);
  for (const [name, outline] of Object.entries({ stamp, wipe })) {
    await outline.click();
    await shows(page.locator("aside h2"), [`Pad (${name})`]);
  }
});

test("an event that its widget has no room for goes under the picture", async (t) => {
  const page = await open(t, "narrow", { view: "interface" });
  assert.ok(await isInView(page.locator('.picture [data-event="Main.stamp"]')));
  assert.equal(await page.locator('.picture [data-event="Main.wipe"]').count(), 0);
  await page.locator('.tiles [data-event="Main.wipe"]').click();
  await shows(page.locator("aside h2"), ["Pad (wipe)"]);
});

test("the page counts the tests that the gates count", async (t) => {
  const page = await open(t, "walked");
  await page.locator(".verdict summary").getByText("1/14").waitFor();
  const events = page.locator(".criteria .card").first();
  await shows(events.locator(".figure"), ["7.1%1/14"]);
  await events.getByText("14.2% with random walks").waitFor();

  await page.getByLabel("Gaps only").check();
  await tab(page, "Events").click();
  await page.getByRole("row", { name: /Main\.find Only in random walks/ }).waitFor();
  await tab(page, "Pairs").click();
  assert.equal(await (await cell(page, "type", "type")).getAttribute("class"), "written faded");
  assert.equal(await (await cell(page, "type", "find")).getAttribute("class"), "generated");
});

test("a search goes to the component that has the match, and finds findings", async (t) => {
  const page = await open(t, "notes", { view: "interface", component: "Main" });
  await page.getByRole("searchbox").fill("pick");
  await shows(page.locator("h1"), ["Open"]);
  await shows(page.locator(".spot"), ["pick"]);
  await tab(page, "Pairs").click();
  await page.getByRole("searchbox").fill("yes");
  await shows(page.locator("h1"), ["Confirm"]);
  await tab(page, "Overview").click();
  await page.getByRole("searchbox").fill("by design");
  await shows(page.locator("main h2"), ["Exclusions (1)"]);
});

test("the picture and the pairs of an event come into view, and Back keeps the place", async (t) => {
  const page = await open(t, "menus", { view: "events" });
  await page.getByRole("button", { name: /^Show more/ }).click();
  const link = page.locator('main [data-event="Main.m9.i20"]');
  await link.click();
  await shows(page.locator("aside h2"), ["i20"]);
  const place = await link.boundingBox();

  await page.getByRole("link", { name: "Show its picture" }).click();
  await eventually(() => isInView(page.locator(".spot[aria-current]")), true);
  await page.getByRole("link", { name: "Show its pairs" }).click();
  await shows(page.locator(".chosen th"), ["i20"]);
  assert.ok(await isInView(page.locator(".chosen th")));

  await page.goBack();
  await page.goBack();
  await shows(page.locator("h1"), ["Events"]);
  assert.deepEqual(await link.boundingBox(), place);
});

test("Back keeps a place that is far from the selection", async (t) => {
  const page = await open(t, "menus", { view: "events", event: "Main.m0" });
  const far = page.locator('main [data-event="Main.m4.i20"]');
  await far.scrollIntoViewIfNeeded();
  const place = await far.boundingBox();
  await tab(page, "Tests").click();
  await shows(page.locator("h1"), ["Tests"]);
  await page.goBack();
  await shows(page.locator("h1"), ["Events"]);
  assert.deepEqual(await far.boundingBox(), place);
});

test("both views follow a selection into another component", async (t) => {
  const page = await open(t, "notes", { view: "interface", component: "Main", event: "Main.open" });
  await part(page, "Followed by").getByRole("link", { name: "pick" }).click();
  await shows(page.locator("h1"), ["Open"]);
  await shows(page.locator(".spot[aria-current]"), ["pick"]);
  await page.getByRole("link", { name: "Show in the matrix" }).click();
  await shows(page.locator(".chosen th"), ["open"]);
  await page.locator("aside .trail").getByRole("link", { name: "Open.pick" }).click();
  await shows(page.locator(".chosen th"), ["pick"]);
  await page.keyboard.press("Escape");
  await page.locator("aside").waitFor({ state: "hidden" });
  await shows(page.locator("h1"), ["Open"]);
});

test("what to test next and a pair both have their places in the source", async (t) => {
  const page = await open(t, "explored");
  const gap = page
    .locator(".gaps li", { has: page.getByText("Main.wipe", { exact: true }) })
    .first();
  await shows(gap.locator(".place"), ["src/lib.rs:27"]);
  await page.goto(page.url().replace(/#.*/, "#event=Main.wipe&next=Main.zoom"));
  await shows(page.locator("aside .place"), ["src/lib.rs:27", "src/lib.rs:33"]);
  assert.match(await part(page, "Source of Zoom").locator(".here").innerText(), /"Zoom"/);
});

test("an event that was performed says why it is to be tested next", async (t) => {
  const page = await open(t, "unopened");
  await page.locator(".gaps").getByRole("link", { name: "Main.save", exact: true }).click();
  await shows(page.locator(".relation"), ["Recommended: never opened its dialog"]);
});

test("a failed gate shows what to perform, and what was lost is a link", async (t) => {
  const page = await open(t, "notes");
  const steps = page.locator(".verdict .trail").first();
  await shows(steps.getByRole("link"), ["Main.file", "Main.quit"]);
  assert.ok(await isInView(steps));
  await page.locator(".verdict strong a").first().click();
  await shows(page.locator("aside h2"), ["quit"]);
  await page.getByRole("link", { name: "pair Main.file → Main.quit", exact: true }).click();
  await shows(page.locator("aside h2"), ["file → quit"]);
});

test("counts agree, and names in messages are code", async (t) => {
  const page = await open(t, "notes");
  await shows(page.locator(".verdict > div > a"), ["1 finding"]);
  await shows(tab(page, "Findings").locator(".count"), ["1"]);
  await shows(page.locator(".verdict strong").first().locator("code:not(.place)"), ["Main.quit"]);
  assert.doesNotMatch(await page.locator("main").innerText(), /`/);

  // Every pair of this dialog leads out of it.
  await tab(page, "Pairs").click();
  const dialog = page
    .getByRole("navigation", { name: "Components" })
    .getByRole("link", { name: "Confirm" });
  await shows(dialog.locator(".hint"), ["0%"]);
  await dialog.click();
  await shows(page.locator("h1"), ["Confirm"]);
  const missed = await page.locator("td.missed").count();
  await shows(page.locator(".heading .hint"), [`0/${missed} pairs that begin here are covered`]);
});
