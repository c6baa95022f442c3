import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../../../scripts/chromium.ts";
import { writeFindings } from "../../../src/research/entropy/write.ts";
import { lowestContrast, overflowOf, PHONE } from "../../support/browser.ts";
import { temporaryFolder } from "../../support/repository.ts";
import { filesOf, HABIT, openOffice, skill } from "./kit.ts";

const HOSTILE = '"><img src=x onerror=alert(1)></style>';

async function openPage(edit = (report) => report) {
  const { study } = await openOffice(filesOf([], { "skills/tax/SKILL.md": skill("tax", HABIT, HOSTILE) }));
  const { report } = await study({ compose: 3, steps: 2 });
  const folder = temporaryFolder();
  writeFindings({ report: edit(report) }, folder);
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ offline: true });
  const incidents: string[] = [];
  page.on("console", (message) => incidents.push(message.text()));
  await page.goto(pathToFileURL(join(folder, "entropy.html")).href);
  return { page, incidents };
}

test("the hot cell leads to its episodes, where a skill's text stays text", async () => {
  const { page, incidents } = await openPage();
  const hot = page.locator("tr", { has: page.getByRole("rowheader", { name: "tax", exact: true }) }).locator("td");
  expect(await hot.allTextContents()).toEqual(["1.83", "1.00", ""]);
  expect(await page.locator("h1").innerText()).toMatch(
    /^Using tax first harms \w+: its pass rate falls from 100% to 0%/,
  );
  expect(await page.locator(".card").first().innerText()).toMatch(/In the other order.*100% after.*What to do: /s);
  expect(await page.getByText(HOSTILE).isVisible()).toBe(false);
  await page.getByRole("link", { name: "1.83" }).click();
  expect(await page.getByText(HOSTILE).isVisible()).toBe(true);
  expect([await page.locator("img").count(), incidents]).toEqual([0, []]);
});

test("a large library with hostile names is legible in both themes, and fits a phone", async () => {
  const skills = Array.from({ length: 40 }, (_, n) => ({
    name: `${n}${HOSTILE}`,
    domain: `${n % 4}${HOSTILE}`,
    tasks: 1,
  }));
  const pairs = skills.flatMap(({ name: from }, row) =>
    skills.map(({ name: to }, column) => ({ from, to, entropy: 0.5 + ((row * column) % 20) / 10, basis: "predicted" })),
  );
  const { page, incidents } = await openPage((report) => ({ ...report, skills, pairs, hardest: [], notes: [HOSTILE] }));
  expect([await page.locator("#map tbody tr").count(), await page.locator("#domains tbody tr").count()]).toEqual([
    30, 4,
  ]);
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    expect(await lowestContrast(page)).toBeGreaterThanOrEqual(4.5);
  }
  await page.setViewportSize(PHONE.viewport);
  expect([await overflowOf(page), await page.locator("img").count(), incidents]).toEqual([0, 0, []]);
});
