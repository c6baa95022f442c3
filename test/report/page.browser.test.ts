import { describe, expect, test } from "vitest";
import { OUTCOMES } from "../../src/gate/measure.ts";
import { range } from "../../src/lists.ts";
import { resultOfCommit } from "../../src/report/backtest.ts";
import { renderBacktestPage } from "../../src/report/html/backtest.ts";
import { renderJUnit } from "../../src/report/junit.ts";
import { legible } from "../../src/report/plain.ts";
import { headline } from "../../src/report/wording/verdict.ts";
import { focused, lowestContrast, open, openHtml, overflowOf, PHONE, shownIds, unfoldAll } from "../support/browser.ts";
import { FRAGMENTS, reportFilledWith, VARIANTS } from "./support/hostile.ts";
import { CULPRIT, REPORTS, report, task } from "./support/reports.ts";

const rowOf = (page, id: string) => page.locator(`[id="task=${encodeURIComponent(id)}"]`);

describe("reading", () => {
  test("the first regression is open, and marks the first thing that the agent does differently", async () => {
    const { page } = await open(REPORTS.blocked);
    expect(await shownIds(page)).toEqual(["tea", "jam", "crate", "oats", "rice", "salt", "milk"]);
    const panel = page.locator(".panel:visible");
    expect(await panel.locator(".culprit").innerText()).toContain(CULPRIT);
    expect(await panel.locator(".episodes .added:visible").allTextContents()).toEqual([`+ ${CULPRIT}\n`]);
    expect(await panel.innerText()).not.toContain("Rule 1.");
    expect(await panel.locator(".parting").innerText()).toMatch(/Before.*tea\.txt.*After.*summary\.txt/s);
    const [base, head] = await Promise.all(
      ["base", "head"].map((side) => panel.locator(`.parting .${side}`).boundingBox()),
    );
    expect(head.y).toBe(base.y);
    expect(head.x).toBeGreaterThan(base.x + base.width);
  });

  test("on a phone, the two sides of a step touch, and a row keeps all its figures", async () => {
    const { page } = await open(REPORTS.blocked, PHONE);
    const row = rowOf(page, "tea");
    const [base, head] = await Promise.all(
      ["base", "head"].map((side) => row.locator(`.parting .${side}`).boundingBox()),
    );
    expect(head.y - base.y).toBeLessThan(100);
    expect(await row.locator(".number:visible").allInnerTexts()).toEqual(["100%", "50%", "6"]);
  });

  test("an audit names its sides, concludes, and judges no skill on a few tasks", async () => {
    const skills = [...REPORTS.audit.skills, { skill: "wrap", tasks: 1, wins: [], breaks: [], descriptionTokens: 9 }];
    const { page } = await open({ ...REPORTS.audit, skills }, PHONE);
    await unfoldAll(page);
    expect(await page.locator(".ruling").innerText()).toMatch(/^The skills help some tasks and harm others/);
    expect(await page.locator("#skills [data-label=Finding]").allInnerTexts()).toEqual([
      "helps some tasks and harms others",
      "not tested: no task uses it",
      "too few tasks to tell",
    ]);
    expect(await page.locator("#skills .scroll").evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
    expect(await page.locator("h4, thead").allInnerTexts()).not.toContainEqual(
      expect.stringMatching(/Before|After|Base|Head/),
    );
    expect(await page.locator("#grid > thead").innerText()).toMatch(/Without\sskills\s+With\sskills/);
  });

  test("each changed file shows its lines, and what tested them or why nothing did", async () => {
    const { page } = await open(REPORTS.rules);
    expect(await page.locator("#behaviour tbody th").allInnerTexts()).toEqual(["Ignored", "Takes effect"]);
    const [untested, tested] = await page.locator("#changes > details").allInnerTexts();
    expect(untested).toMatch(/sheets\.md not tested.*no task read or ran it/s);
    expect(tested).toMatch(/SKILL\.md tested.*milk.*Name the currency\..*Takes effect, line 16: Names the currency/s);
  });

  test("a backtest leads to each commit's page, oldest first", async () => {
    const commits = [REPORTS.passed, REPORTS.untested, REPORTS.blocked].map((one, index) => ({
      commit: String(index).repeat(40),
      subject: FRAGMENTS.join(""),
      ...resultOfCommit(one),
      report: `folder-${index}`,
    }));
    const { page } = await openHtml(renderBacktestPage({ version: 1, model: "m", commits, passedOver: 0 }), PHONE);
    expect(await page.locator("h1").innerText()).toBe("The gate would have blocked 1 of 3 commits");
    expect(await page.locator("[data-label=Verdict]").allInnerTexts()).toEqual(["passed", "warning", "blocked"]);
    expect(await page.locator("#commits a").first().getAttribute("href")).toBe("./folder-0/report.html");
    expect([await overflowOf(page), await page.locator("img").count()]).toEqual([0, 0]);
  });

  test("without scripts the flips are open and the dead controls are gone", async () => {
    const { page } = await open(REPORTS.blocked, { javaScriptEnabled: false });
    expect(await page.locator(".episodes:visible").count()).toBe(4);
    expect(await page.locator("#filters:visible, #theme:visible, .copy:visible").count()).toBe(0);
  });
});

describe("a task's address", () => {
  const id = "tea & 50% → a+b #1";
  const tasks = [task("jam", "regression"), task("crate", "gain"), task(id, "gain"), task("milk", "retained")];
  const openIds = (page) => page.locator('[aria-expanded="true"]').allTextContents();

  test("reopens that task under the same filter, even where the tasks are in another order", async () => {
    const first = await open(report(tasks));
    await first.page.getByRole("radio", { name: "fixed" }).check();
    await first.page.locator("#search").fill("prices");
    await first.page.getByRole("button", { name: id }).click();

    const { page } = await open(report(tasks.toReversed()), {}, new URL(first.page.url()).hash);
    expect([await openIds(page), await focused(page), await shownIds(page)]).toEqual([[id], id, [id, "crate"]]);
    expect(await page.locator("#search").inputValue()).toBe("prices");
  });

  test("is shown through a filter that would hide it, and the filter stays", async () => {
    const { page } = await open(report(tasks), {}, "#show=retained");
    await page.locator("#causes").getByRole("link", { name: "jam" }).first().click();
    expect([await openIds(page), await shownIds(page)]).toEqual([["jam"], ["jam", "milk"]]);
    expect(new URL(page.url()).hash).toBe("#task=jam&show=retained");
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
  await press("Enter", "Tab", "Tab", "Tab", "Enter");
  expect(await rowOf(page, "jam").locator("li:visible").first().innerText()).toContain("What is the price of jam?");
  await press("Shift+Tab", "Shift+Tab", "Shift+Tab", "Space");
  expect(await rowOf(page, "jam").locator(".panel").isVisible()).toBe(false);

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
    expect(
      await page
        .locator(
          "body :is(script, img, style), [data-broke], a:not([href^='#'], [download][href^='data:text/x-diff;'])",
        )
        .count(),
    ).toBe(0);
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
  await rowOf(page, "item-997").locator("button").click();
  expect(await page.locator(".panel:visible").innerText()).toContain("first acts differently at step 3.");
});
