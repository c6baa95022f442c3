import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { launchChromium } from "./chromium.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { dark: { type: "boolean" }, width: { type: "string", default: "1180" }, height: { type: "string" } },
});
const [report, out] = positionals;
if (!report || !out) {
  console.error("Usage: tsx scripts/screenshot.ts REPORT.html OUT.png [--dark] [--width PIXELS] [--height PIXELS]");
  process.exit(2);
}

const browser = await launchChromium();
try {
  const width = Number(values.width);
  const page = await browser.newPage({
    viewport: { width, height: 600 },
    deviceScaleFactor: 1.5,
    colorScheme: values.dark ? "dark" : "light",
  });
  await page.goto(pathToFileURL(report).href);
  // The picture ends with the first row of the grid, so it takes in the task that is open and cuts no row in two.
  const last = await page.locator("main, #grid > tbody:first-of-type").last().boundingBox();
  const height = Number(values.height ?? (last ? last.y + last.height : 600));
  await page.screenshot({ path: out, fullPage: true, clip: { x: 0, y: 0, width, height } });
} finally {
  await browser.close();
}
