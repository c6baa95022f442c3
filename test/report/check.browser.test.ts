// The page that a real check wrote, against its report.json and against git.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { sum } from "../../src/lists.ts";
import { open, openHtml, unfoldAll } from "../support/browser.ts";
import { repository } from "../support/repository.ts";
import { LINES, openShop, PRICES, prices } from "../support/shop.ts";
import { REPORTS } from "./support/reports.ts";

const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };

async function downloaded(page): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("Enter")]);
  return readFileSync(await download.path(), "utf8");
}

/** Applies a patch, and gives the file as it then is. Head's version is put back. */
function applied(repo, patch: string, head: string): string {
  repo.write({ "taken.patch": patch });
  repo.git("apply", "taken.patch");
  const text = readFileSync(`${repo.root}/${PRICES}`, "utf8");
  repo.write({ [PRICES]: head });
  return text;
}

const sixChecks = (id: string, price: number) => ({
  id,
  skill: "prices",
  prompt: `What is the price of ${id}?`,
  files: [`${id}.txt`, "summary.txt"],
  expect: [{ number: price }, ...["It", "costs", "t c", ".", "never said"].map((contains) => ({ contains }))],
});

test("a check with six checks a task: the patch applies however it is taken, and each number is the report's", async () => {
  const head = prices({ first: [LINES.grounding], second: [LINES.harmless] });
  const shelf = { id: "shelf", prompt: "How much stock is on the shelf?", expect: [{ number: 10 }, { contains: "x" }] };
  const { repo, check } = await openShop({
    base: { "evals/tasks.yml": JSON.stringify([sixChecks("tea", 4), sixChecks("jam", 7), shelf]) },
    changes: { [PRICES]: head },
  });
  const { report, read } = await check();
  const { page } = await openHtml(read("report.html"), CLIPBOARD);

  await page.locator("#causes a").last().focus();
  await page.keyboard.press("Tab");
  const patches = [await downloaded(page)];
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.getByText("Copied.").waitFor();
  patches.push(await page.evaluate(() => navigator.clipboard.readText()));
  await page.locator(".patch").click();
  patches.push(await page.evaluate(() => String(getSelection())));
  for (const patch of patches) expect(applied(repo, patch, head)).toBe(prices({ second: [LINES.harmless] }));

  await unfoldAll(page);
  const percent = (share) => (share === null ? "–" : `${Math.round(100 * share)}%`);
  const cellsOf = (rows) =>
    rows.evaluateAll((all) => all.map(({ cells }) => [...cells].map((cell) => cell.textContent)));
  expect(report.tasks.map(({ outcome }) => outcome)).toEqual(["regression", "regression", "residual"]);
  for (const { id, checks, trials, first } of report.tasks) {
    const row = page.locator(`[id="task=${id}"]`);
    const score = (side) => percent(sum(checks.map((one) => one[side])) / (checks.length * trials));
    expect(await row.locator(".number").allInnerTexts()).toEqual([score("base"), score("head"), String(trials)]);
    expect((await cellsOf(row.locator(".checks tbody tr"))).map((cells) => cells.slice(0, 3))).toEqual(
      checks.map(({ label, base, head }) => [label, `${base}/${trials}`, `${head}/${trials}`]),
    );
    const tried = ["none", "descriptions", "full"].filter(
      (name) => first.base[name] !== null || first.head[name] !== null,
    );
    expect((await cellsOf(row.locator(".first-try tbody tr"))).map((cells) => cells.slice(1))).toEqual(
      (tried.length > 1 ? [first.base, first.head] : []).map((scores) => tried.map((name) => percent(scores[name]))),
    );
    // A check that never passes must not make the side that was right look wrong.
    expect(await row.innerText()).not.toContain("wrong result");
  }

  const broken = report.tasks.filter(({ outcome }) => outcome === "regression");
  const [runs, passes] = [sum(broken.map(({ trials }) => trials)), sum(broken.map(({ checks }) => checks[0].base))];
  const [fix] = report.fixes;
  const text = await page.locator("main").innerText();
  expect(text).toContain(`breaks ${report.regressions} tasks and fixes none`);
  expect(text).toContain(`passed ${passes}/${runs} times before, and 0/${runs} after`);
  expect(text).toContain(`passed ${fix.passed}/${fix.trials} times.`);
  expect(text).toContain(`compared in ${sum(report.tasks.map(({ trials }) => trials))} runs`);
  expect(text).toContain(`${report.cost.paidCalls} model calls paid`);
  expect(await page.locator("#filters label").allInnerTexts()).toEqual(["all 3", "broken 2", "fails either way 1"]);
  expect((await cellsOf(page.locator("#run tbody tr"))).map((cells) => cells.at(-1))).toEqual(
    [report.conditions.base.full, report.conditions.head.full].map(({ passed, measured }) =>
      percent(passed / measured),
    ),
  );
});

test("a patch for a file with Windows line ends keeps them", async () => {
  const [base, head] = ["Café.\r\nTea.\r\n", "Café.\r\nWrong.\r\nTea.\r\n"];
  const repo = repository({ [PRICES]: head });
  const patch = `diff --git a/${PRICES} b/${PRICES}\n--- a/${PRICES}\n+++ b/${PRICES}\n@@ -1,3 +1,2 @@\n Café.\r\n-Wrong.\r\n Tea.\r\n`;
  const { page } = await open({ ...REPORTS.blocked, fixes: [{ ...REPORTS.blocked.fixes[0], patch }] });
  await page.getByRole("link", { name: "Download patch" }).focus();
  expect(applied(repo, await downloaded(page), head)).toBe(base);
});
