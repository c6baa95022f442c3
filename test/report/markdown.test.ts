import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { range } from "../../src/lists.ts";
import { renderComment } from "../../src/report/comment.ts";
import { bullets, code, codeBlock, folded, table, text } from "../../src/report/markdown.ts";
import { legible } from "../../src/report/plain.ts";
import { nodesOf, outlineOf, textOf } from "./support/dom.ts";
import { anyVariant, FRAGMENTS, hostileText, reportFilledWith } from "./support/hostile.ts";
import { REPORTS, report, task } from "./support/reports.ts";

const parser = new MarkdownIt({ html: true, linkify: true });
const render = (markdown: string): string => parser.render(markdown);

/** What GitHub looks for after parsing, outside code: mentions, issues, emoji and bare addresses. */
const GITHUB_MARKUP = /@\w|(#|\bGH-)\d|:[\w+-]+:|:\/\/|\bwww\./i;

const proseOf = (html: string): string[] =>
  nodesOf(html)
    .filter(({ value, parentNode }) => value && parentNode.nodeName !== "code")
    .map(({ value }) => value);

/** What a reader can tell apart. */
const seen = (shown: string): string => shown.replace(/[\s\p{Cc}\u200b�]/gu, "").replaceAll("∣", "|");

const PLACES = {
  heading: (inline: string) => `### a ${inline}`,
  bullet: (inline: string) => bullets([inline, "b"]),
  cell: (inline: string) =>
    table([
      ["a", "b"],
      [inline, "c"],
    ]),
  fold: (inline: string) => folded("a", `b ${inline}`),
};

test.each(
  Object.keys(PLACES).flatMap((place) => [
    [place, "text"],
    [place, "code"],
  ]),
)("in a %s, %s stays what it was", (place, kind) => {
  const draw = (content: string) => render(PLACES[place]({ text, code }[kind](content, 1000)));
  const shown = (html: string) => seen(textOf(nodesOf(html)[0]));
  const [outline, [before, after]] = [outlineOf(draw("word")), shown(draw("word")).split("word")];
  const property = fc.property(hostileText, (content) => {
    const html = draw(content);
    expect(outlineOf(html)).toEqual(outline);
    expect(shown(html)).toBe(before + seen(legible(content)) + after);
    expect(proseOf(html).join("\n")).not.toMatch(GITHUB_MARKUP);
  });
  fc.assert(property, { numRuns: 100, examples: FRAGMENTS.map((fragment) => [fragment]) });
});

test("text starts no runner's command, should the comment be printed to a log", () => {
  fc.assert(
    fc.property(hostileText, (content) => !/^\s*::|##\[/.test(text(content))),
    { examples: [["::error::"]] },
  );
});

test("a code block holds all of its content and nothing after it", () => {
  fc.assert(
    fc.property(hostileText, (content) => {
      const [block, ...rest] = parser.parse(`${codeBlock(content, "diff")}\n\nafter`, {});
      expect(seen(legible(block.content))).toBe(seen(legible(content)));
      expect(rest.map(({ type }) => type)).toEqual(["paragraph_open", "inline", "paragraph_close"]);
    }),
    { numRuns: 300 },
  );
});

test("a code block holds no control character", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), (content) => {
      expect(codeBlock(`\u001b[2J\u202e${content}`)).not.toMatch(/[^\P{Cc}\n\t]|\u202e/u);
    }),
  );
});

test("hostile text in every field leaves the comment's structure alone", () => {
  fc.assert(
    fc.property(hostileText, anyVariant, (content, variant) => {
      const draw = (filling: string) => render(renderComment(reportFilledWith(filling, variant)));
      const html = draw(`${content}.`);
      expect(outlineOf(html)).toEqual(outlineOf(draw("word")));
      expect(proseOf(html).join("\n")).not.toMatch(/@\w|:\/\//);
    }),
    { numRuns: 10 },
  );
});

test.each([
  ["markup", FRAGMENTS.join("")],
  ["text that grows when escaped", "<@"],
  ["backticks", "`"],
  ["wide characters", "語"],
])("a comment on 400 changed skills full of %s fits GitHub's limit and keeps the verdict", (_, unit) => {
  const long = unit.repeat(1500 / unit.length);
  const names = range(400).map((index) => `${index}${long}`);
  const tasks = names.map((name) => {
    const regressed = task(name, "regression");
    const culprit = [{ skill: name, file: name, line: 1, added: [long], removed: [long] }];
    return { ...regressed, cause: { ...regressed.cause, evidence: long, culprit } };
  });
  const comment = renderComment(
    report(tasks, {
      changes: names.map((skill) => ({ skill, kind: "edited", path: skill })),
      coverage: names.map((skill) => ({ skill, tasks: 1, tested: 0, gap: long })),
      lint: names.map((file) => ({ file, line: 1, rule: long, message: long })),
      proposed: names.map((id) => ({ id, kind: "added", passed: null })),
      fixes: names.map((id) => ({ ...REPORTS.blocked.fixes[0], tasks: [id], patch: long })),
      notes: names,
    }),
  );
  expect(Buffer.byteLength(comment)).toBeLessThan(65_536);
  expect(comment.split("\n")[0]).toBe("### ❌ Net gain −400: this change breaks 400 tasks and fixes none");
  expect(comment).toContain("called grounding");
});
