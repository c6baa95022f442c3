import { describe, expect, test } from "vitest";
import { OUTCOMES } from "../../src/gate/measure.ts";
import { range } from "../../src/lists.ts";
import { renderJUnit } from "../../src/report/junit.ts";
import { legible } from "../../src/report/plain.ts";
import { headline } from "../../src/report/summary.ts";
import { focused, lowestContrast, open, overflowOf, PHONE, shownIds, unfoldAll } from "../support/browser.ts";
import { FRAGMENTS, reportFilledWith, VARIANTS } from "./support/hostile.ts";
import { CULPRIT, REPORTS, report, task } from "./support/reports.ts";

describe("reading", () => {
  test("the first regression is open where its episodes part, side by side, with the culprit", async () => {
    const { page } = await open(REPORTS.blocked);
    expect(await shownIds(page)).toEqual(["tea", "jam", "crate", "oats", "rice", "salt", "milk"]);
    const panel = page.locator(".panel:visible");
    expect(await panel.locator(".culprit").innerText()).toContain(CULPRIT);
    expect(await panel.locator(".head .added:visible").allTextContents()).toEqual([`${CULPRIT}\n`]);
    expect(await panel.locator("li:visible").first().innerText()).toMatch(/^skill /);
    expect(await panel.locator(".head").innerText()).not.toContain("Rule 1.");
    expect(await panel.locator("mark").allTextContents()).toEqual(['{"path":"tea.txt"}', '{"path":"summary.txt"}']);
    const [base, head] = [await panel.locator(".base").boundingBox(), await panel.locator(".head").boundingBox()];
    expect(head.y).toBe(base.y);
    expect(head.x).toBeGreaterThan(base.x + base.width);
  });

  test("the grid shows each side under each condition", async () => {
    const { page } = await open(REPORTS.blocked);
    const marks = (id: string) =>
      page.locator(`[data-terms^="${id} "] td.mark`).evaluateAll((cells) => cells.map(({ ariaLabel }) => ariaLabel));
    expect(await marks("tea")).toEqual(["failed", "failed", "passed", "failed", "failed", "failed"]);
    expect(await marks("oats")).toEqual(range(6).map(() => "not measured"));
  });

  test("an audit shows what each skill earns", async () => {
    const { page } = await open(REPORTS.audit);
    const rows = await page.locator("#skills tbody tr").allInnerTexts();
    expect(rows.map((row) => row.replace(/\s+/g, " ").trim())).toEqual([
      "prices 3 2 1 18 wins crate box breaks tea",
      "stock 0 0 0 12 no task",
    ]);
  });

  test("a link to a task opens it, on arrival and through a filter, as often as it is followed", async () => {
    const { page } = await open(REPORTS.blocked, {}, "#task-3");
    expect(await page.locator("#task-3 .panel").isVisible()).toBe(true);
    for (const _ of range(2)) {
      await page.getByRole("radio", { name: "gain" }).check();
      await page.locator("#causes").getByRole("link", { name: "tea" }).click();
      await page.locator("#task-2 .panel").waitFor();
      expect(await focused(page)).toBe("tea");
    }
  });

  test("without scripts the flips are open and the dead controls are gone", async () => {
    const { page } = await open(REPORTS.blocked, { javaScriptEnabled: false });
    expect(await page.locator(".episodes:visible").count()).toBe(4);
    expect(await page.locator("#filters:visible, #theme:visible").count()).toBe(0);
  });
});

test("the keyboard alone filters, moves and unfolds", async () => {
  const { page } = await open(REPORTS.blocked);
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("/");
  await page.keyboard.type("GROUND prices");
  await press("Enter");
  expect(await shownIds(page)).toEqual(["tea", "jam"]);
  expect(await page.locator("#shown").textContent()).toBe("2 of 7 tasks");

  await press("Tab", "ArrowDown");
  expect(await focused(page)).toBe("jam");
  expect(await page.locator(":focus").evaluate((button) => getComputedStyle(button).outlineStyle)).toBe("solid");
  await press("Enter", "Tab", "Tab", "Enter");
  expect(await page.locator("#task-3 li:visible").first().innerText()).toContain("What is the price of jam?");
  await press("Shift+Tab", "Shift+Tab", "Space");
  expect(await page.locator("#task-3 .panel").isVisible()).toBe(false);

  await press("/", "Escape", "Shift+Tab", "ArrowRight", "ArrowRight");
  expect(await shownIds(page)).toEqual(["crate"]);
});

describe.each(["light", "dark"] as const)("when the system is %s", (colorScheme) => {
  test("the page follows it, and the button gives the other theme", async () => {
    const { page } = await open(REPORTS.blocked, { colorScheme });
    const isDark = () =>
      page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)[0]) < 128);
    expect(await isDark()).toBe(colorScheme === "dark");
    await page.getByRole("button", { name: "Dark theme", pressed: colorScheme === "dark" }).press("Enter");
    expect(await isDark()).toBe(colorScheme === "light");
  });

  test.each(Object.entries(REPORTS))("the %s report is legible on a phone", async (_, report) => {
    const { page } = await open(report, { colorScheme, ...PHONE });
    await unfoldAll(page);
    expect(await page.locator("h1").textContent()).toContain(headline(report));
    expect(await page.locator("body").innerText()).not.toMatch(/undefined|NaN|\bnull\b|\bfalse\b/);
    expect(await overflowOf(page)).toBe(0);
    expect(await lowestContrast(page)).toBeGreaterThanOrEqual(4.5);
  });
});

describe("hostile text in every field", () => {
  const text = `${FRAGMENTS.join("")}${"w".repeat(300)}`;

  test.each(VARIANTS)("stays text and keeps to the screen, in variant %i", async (variant) => {
    // With the policy off, only the escaping stands between the text and the page.
    const { page } = await open(reportFilledWith(text, variant), { bypassCSP: true, ...PHONE });
    await unfoldAll(page);
    expect(await page.locator("body :is(script, img, style), [data-broke], a:not([href^='#'])").count()).toBe(0);
    expect(await page.evaluate(() => "broke" in window)).toBe(false);
    expect(new Set(await shownIds(page))).toEqual(new Set([legible(text)]));
    expect(await overflowOf(page)).toBe(0);
  });

  test("gives a JUnit file that a strict XML parser takes", async () => {
    const { page } = await open(REPORTS.unchanged, { bypassCSP: true });
    const names = await page.evaluate(
      (xml) =>
        [...new DOMParser().parseFromString(xml, "text/xml").querySelectorAll("*")].map(({ tagName }) => tagName),
      renderJUnit(reportFilledWith(text, 1)),
    );
    expect(new Set(names)).toEqual(new Set(["testsuites", "testsuite", "testcase", "failure", "skipped"]));
  });

  test("would meet a policy that allows no markup from scripts, no inline style and no image", async () => {
    const { page, incidents } = await open(REPORTS.blocked);
    const refused = await page.evaluate(async () => {
      const directives = new Set<string>();
      const all = new Promise((resolve) =>
        document.addEventListener("securitypolicyviolation", ({ effectiveDirective }) => {
          if (directives.add(effectiveDirective).size === 3) resolve([...directives].sort());
        }),
      );
      document.body.setAttribute("style", "display: none");
      new Image().src = "data:image/png;base64,";
      await Promise.resolve()
        .then(() => document.body.insertAdjacentHTML("beforeend", "<i>"))
        .catch(() => {});
      return all;
    });
    expect(refused).toEqual(["img-src", "require-trusted-types-for", "style-src-attr"]);
    page.removeAllListeners("console");
    incidents.length = 0;
  });
});

test("with 1,000 tasks, half of them flips, one panel is laid out and the filters find the last task", async () => {
  const tasks = range(1000).map((index) => task(`item-${index}`, OUTCOMES[index % OUTCOMES.length]));
  const { page } = await open(report(tasks));
  expect(await shownIds(page)).toHaveLength(1000);
  expect(await page.locator(".panel:visible").count()).toBe(1);
  await page.locator("input[value=gain]").check();
  expect(await page.locator("#shown").textContent()).toBe("167 of 1,000 tasks");
  await page.locator("#search").fill("item-997");
  await page.locator("#task-998 button").click();
  expect(await page.locator(".panel:visible").innerText()).toContain("The episodes part at step 2.");
});
