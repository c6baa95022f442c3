import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { launchChromium } from "../../scripts/chromium.ts";
import { renderHtml } from "../../src/report/html/page.ts";
import type { Report } from "../../src/report/schema.ts";
import { temporaryFolder } from "./repository.ts";

export const PHONE = { viewport: { width: 360, height: 740 } };

let browser: Browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());

/** Opens the report from a file, as a reader does. The test fails on any request, error or dialog left in `incidents`. */
export const open = (report: Report, options: BrowserContextOptions = {}, hash = "") =>
  openHtml(renderHtml(report), options, hash);

export async function openHtml(html: string, options: BrowserContextOptions = {}, hash = "") {
  const file = join(temporaryFolder(), "report.html");
  const url = pathToFileURL(file).href;
  writeFileSync(file, html);
  const page = await browser.newPage({ offline: true, ...options });
  const incidents: string[] = [];
  page.on("request", (request) => request.url().split("#")[0] === url || incidents.push(request.url()));
  page.on("console", (message) => incidents.push(message.text()));
  page.on("pageerror", (error) => incidents.push(error.message));
  page.on("dialog", (dialog) => incidents.push(dialog.message()) && dialog.dismiss());
  page.setDefaultTimeout(30_000);
  onTestFinished(async () => {
    await page.close();
    expect(incidents).toEqual([]);
  });
  await page.goto(url + hash);
  return { page, incidents };
}

export const shownIds = (page: Page) => page.locator("#grid > tbody:not([hidden]) button").allTextContents();

export const focused = (page: Page) =>
  page.evaluate(() => document.activeElement.id || document.activeElement.textContent);

export const unfoldAll = (page: Page) =>
  page.evaluate(() => {
    for (const button of document.querySelectorAll<HTMLElement>('[aria-expanded="false"]')) button.click();
    for (const details of document.querySelectorAll("details")) details.open = true;
  });

export const overflowOf = (page: Page) =>
  page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);

/** The lowest contrast ratio of any text against what lies behind it, by WCAG's formula. */
export const lowestContrast = (page: Page) =>
  page.evaluate(() => {
    const channels = (colour: string) => colour.match(/[\d.]+/g).map(Number);
    const luminance = (colour: string) => {
      const [r, g, b] = channels(colour).map((value) => (value <= 10 ? value / 3294 : (value / 269 + 0.0521) ** 2.4));
      return 0.2126 * r + 0.7152 * g + 0.0722 * b;
    };
    const behind = (element: Element): string => {
      const colour = getComputedStyle(element).backgroundColor;
      return channels(colour)[3] === 0 ? behind(element.parentElement) : colour;
    };
    const ratios = [...document.body.querySelectorAll("*")]
      .filter(({ childNodes }) => [...childNodes].some(({ nodeValue }) => nodeValue?.trim()))
      .map((element) => {
        const pair = [getComputedStyle(element).color, behind(element)].map((colour) => luminance(colour) + 0.05);
        return Math.max(...pair) / Math.min(...pair);
      });
    return Math.min(...ratios);
  });
