// What the tests share. `tests/tests/html/browser.rs` writes the reports, and names their folder.

/** @import { TestContext } from "node:test" */
/** @import { Locator, Page } from "playwright-core" */
import assert from "node:assert/strict";
import { join } from "node:path";
import { after } from "node:test";
import { setTimeout } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { launch, openFile } from "./browser.js";

export const reports = process.env.REPORTS ?? assert.fail("run these through tests/browser/check");
const browser = await launch();
after(() => browser.close());

/**
 * Opens a report. The test fails on any exception, console message or request.
 * @param {TestContext} test
 * @param {string} report
 * @param {Record<string, string>} route
 */
export async function open(test, report, route = {}) {
  const hash = `#${new URLSearchParams(route)}`;
  const { page, problems } = await openFile(browser, join(reports, `${report}.html`), hash);
  test.after(async () => {
    await page.context().close();
    assert.deepEqual(problems, []);
  });
  return page;
}

/**
 * Waits for the page to catch up.
 * @template T
 * @param {() => Promise<T>} read
 * @param {T} expected
 */
export async function eventually(read, expected) {
  const deadline = Date.now() + 15_000;
  while (Date.now() < deadline && !isDeepStrictEqual(await read(), expected)) await setTimeout(25);
  assert.deepEqual(await read(), expected);
}

/**
 * @param {Locator} locator
 * @param {string[]} texts
 */
export const shows = (locator, texts) => eventually(() => locator.allTextContents(), texts);

/**
 * @param {Page} page
 * @param {string} name
 */
export const tab = (page, name) =>
  page.getByRole("navigation", { name: "Views" }).getByRole("link", { name });

/**
 * The part of the details panel under a heading.
 * @param {Page} page
 * @param {string} heading
 */
export const part = (page, heading) =>
  page.locator("aside section", {
    has: page.getByRole("heading", { name: new RegExp(`^${heading}`) }),
  });

/**
 * The matrix's cell for two events, by their names.
 * @param {Page} page
 * @param {string} first
 * @param {string} next
 */
export async function cell(page, first, next) {
  const has = page.getByRole("rowheader", { name: first, exact: true });
  await has.waitFor();
  const columns = await page.locator("[scope=col]").allTextContents();
  assert.ok(columns.includes(next), `no column ${next} in ${columns}`);
  return page.locator("tr", { has }).locator("td").nth(columns.indexOf(next));
}

/**
 * Whether its middle is on the screen, with nothing over it.
 * @param {Locator} locator
 */
export const isInView = (locator) =>
  locator.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });
