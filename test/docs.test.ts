import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { withConfigTable } from "../scripts/config-table.ts";
import { runCli, temporaryFolder } from "./support/repository.ts";

const readme = readFileSync("README.md", "utf8");

test("the demo replays whole with no key, and writes the comment that the README shows", async () => {
  const { status, report, read, stdout } = await runCli(temporaryFolder(), ["demo"]);
  expect(status).toBe(0);
  expect(report).toMatchObject({ replay: true, notes: [], cost: { paidCalls: 0 }, fixes: [{ kind: "revert" }] });
  expect(report.conditions.base.none.measured).toBe(report.tasks.length);
  expect(stdout).toContain(`replay of recorded replies from ${report.model}`);
  const [unfolded] = read("comment.md").split("\n\n<details>");
  expect(readme).toContain(unfolded.replace(/^.*/gm, (line) => `> ${line}`.trimEnd()));
});

test("the table of config keys is current (npm run docs)", () => {
  const page = readFileSync("docs/configuration.md", "utf8");
  expect(page).toBe(withConfigTable(page));
});

const PAGES = readdirSync("docs")
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);

const tokensOf = (page) => new MarkdownIt().parse(readFileSync(page, "utf8"), {});

const linksOf = (page) =>
  tokensOf(page)
    .flatMap(({ children }) => children ?? [])
    .flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? [])
    .filter((link) => !URL.canParse(link));

/** As GitHub makes them from the headings. */
const anchorsOf = (page) =>
  tokensOf(page)
    .filter((_, index, tokens) => tokens[index - 1]?.type === "heading_open")
    .map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );

test.each(["README.md", ...PAGES])("every relative link in %s leads to a file and its heading", (page) => {
  const dead = linksOf(page).filter((link) => {
    const [path, anchor] = link.split("#");
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });
  expect(dead).toEqual([]);
});

test("the README links to every page", () => {
  expect(linksOf("README.md")).toEqual(expect.arrayContaining(PAGES));
});
