// Prints each view of a report with the seconds until it can be used, for `cargo bench --bench html`.

import assert from "node:assert/strict";
import { launch, openFile } from "./browser.js";

const browser = await launch();
try {
  for (const view of ["overview", "interface", "pairs", "events", "tests"]) {
    const { page, problems } = await openFile(browser, process.argv[2], `#view=${view}`);
    // From the start of the navigation until a frame with the view has been painted.
    const milliseconds = await page.evaluate(async () => {
      await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
      return performance.now();
    });
    assert.equal(await page.locator("main h1").count(), 1);
    assert.deepEqual(problems, []);
    console.log(view, milliseconds / 1000);
    await page.context().close();
  }
} finally {
  await browser.close();
}
