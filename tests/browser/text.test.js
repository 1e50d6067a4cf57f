// Markup in the user's text, and whatever is missing.

import assert from "node:assert/strict";
import { test } from "node:test";
import { open, part, shows, tab } from "./support.js";

const MARKUP = `</script><img src=x onerror="alert('&amp;')"><!-- \u202eשלום 🦀`;

test("markup in names, labels and tests stays text in every view", async (t) => {
  const page = await open(t, "markup");
  const isText = async () => assert.equal(await page.locator("img").count(), 0);
  await shows(page.locator("h1"), [MARKUP]);
  await isText();
  await page.locator(".node", { hasText: "onerror" }).click();
  await shows(page.locator(".spot"), [MARKUP]);
  await page.locator(".spot").click();
  await shows(part(page, "Tests").getByRole("link"), [MARKUP]);
  await isText();
  await part(page, "Tests").getByRole("link").click();
  const ids = ["open", "close"].map((verb) => `${verb} #&= ${MARKUP}`);
  await shows(part(page, "Sequence").getByRole("link"), ids);

  await tab(page, "Pairs").click();
  await page.locator("td.missed").first().click();
  await shows(page.locator("aside h2"), [`${MARKUP} → file`]);
  // The override of direction must end with its label.
  const [first, second] = await page
    .locator("aside h2 bdi")
    .evaluateAll((labels) => labels.map((label) => getComputedStyle(label).unicodeBidi));
  assert.deepEqual([first, second], ["isolate", "isolate"]);
  await isText();
  for (const view of ["Events", "Tests"]) {
    await tab(page, view).click();
    await shows(page.locator("h1"), [view]);
    await isText();
  }
});

test("markup in the source stays text", async (t) => {
  const page = await open(t, "sketch", { view: "events", event: "Main.markup" });
  const source = await page.locator(".source").innerText();
  assert.ok(source.includes(`// </script><img src=x onerror="alert(1)"> שלום 🦀`), source);
  assert.equal(await page.locator("img").count(), 0);
});

test("a missing picture or source file leaves a note", async (t) => {
  const page = await open(t, "broken", { view: "interface" });
  await page.getByText("no pictures").waitFor();
  await page.getByRole("link", { name: /^Draw/ }).click();
  await page.getByText("The source file was not found").waitFor();
  await tab(page, "Findings").click();
  await page.getByRole("heading", { name: "Unreadable pictures (3)" }).waitFor();
});

test("a link to something that is gone says so", async (t) => {
  const page = await open(t, "notes", { app: "x", view: "pairs", component: "x", event: "x" });
  await shows(page.locator("h1"), ["Main"]);
  await shows(page.locator("aside h2"), ["Not in this report"]);
});
