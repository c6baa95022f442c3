import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { link } from "../library/kit.ts";
import { checkChange, openCafe, RIGHT, skill, skillText, TEA, taskFile, WRONG } from "../support/cafe.ts";

function causeIn({ report }) {
  const { mechanism, culprit, evidence } = report.tasks.find(({ cause }) => cause).cause;
  return { mechanism, places: culprit.map(({ file, line }) => `${file}:${line}`), evidence };
}

const PROJECT = { ".claude/skills/tea/SKILL.md": skillText("tea"), ...taskFile("tea") };

test.each([
  [
    "an edited instruction file",
    { "CLAUDE.md": "Be kind.\n" },
    { "CLAUDE.md": `Be kind.\n${WRONG}\nSmile.\n` },
    "CLAUDE.md:2",
  ],
  ["a new one", {}, { "AGENTS.md": `Be kind.\n\n${WRONG}\n` }, "AGENTS.md:3"],
  ["a file that one imports", { "CLAUDE.md": "@a.md\n", "a.md": "Hi.\n" }, { "a.md": `Hi.\n${WRONG}\n` }, "a.md:2"],
])("a wrong line in %s is the culprit", async (_, base, head, place) => {
  const cause = causeIn(await checkChange({ ...PROJECT, ...base }, head));
  expect(cause).toMatchObject({ mechanism: "method", places: [place] });
});

test("a file that is also seen through a link is named once, and its fix applies", async () => {
  const { repo, check } = await openCafe({ ...PROJECT, "AGENTS.md": "Be kind.\n" });
  link(repo, { "CLAUDE.md": "AGENTS.md" });
  repo.commit();
  repo.write({ "AGENTS.md": `Be kind.\n${WRONG}\n` });
  const result = await check();
  expect(causeIn(result).places).toEqual(["AGENTS.md:2"]);
  repo.write({ "fix.patch": result.report.fixes.at(-1).patch });
  repo.git("apply", "fix.patch");
  expect(repo.git("diff", "--name-only")).toBe("");
});

test("a renamed plugin is named, at its line", async () => {
  const manifest = (name, version) => ({ ".claude-plugin/plugin.json": JSON.stringify({ version, name }, null, 1) });
  const base = { ...TEA, ...skill("tea", ["Load: drinks:rum"]), ...skill("rum"), ...manifest("drinks", "1") };
  expect(causeIn(await checkChange(base, manifest("bar", "2")))).toEqual({
    mechanism: "trigger",
    places: [".claude-plugin/plugin.json:3"],
    evidence: expect.stringContaining("The plugin drinks is now named bar"),
  });
});

test.each([
  ["mode", 0o644, "\n", "no longer executable"],
  ["line ends", 0o755, "\r\n", "Windows line ends"],
])("a script's %s is told apart from an edit beside it", async (_, mode, end, words) => {
  const path = "skills/tea/pour.sh";
  const lines = ["#!/bin/bash", "if true; then", `  echo "${RIGHT}"`, "fi", ""];
  const { repo, check } = await openCafe({
    ...TEA,
    ...skill("tea", [`Run: /library/${path}`]),
    [path]: lines.join("\n"),
  });
  chmodSync(join(repo.root, path), 0o755);
  repo.commit();
  repo.write({ [path]: [...lines, "# Pours.", ""].join(end) });
  chmodSync(join(repo.root, path), mode);
  const result = await check();
  expect(causeIn(result)).toMatchObject({ places: [`${path}:1`], evidence: expect.stringContaining(words) });
  expect(result.report.fixes).toMatchObject([{ kind: "revert" }]);
});

test.each([
  ["added", [RIGHT, "Warm the glass first.", WRONG], [8]],
  ["put in place of the right one", ["Warm the glass first.", WRONG], [7, 5]],
])("a wrong line that is %s during a split is a fault of method", async (_, lines, numbers) => {
  const base = {
    ...skill("bar", ["Wipe the counter.", RIGHT, "Warm the glass first."], "Serves gin. Serves tea."),
    ...taskFile("tea"),
  };
  const stays = lines.includes(RIGHT) ? [RIGHT] : [];
  const head = { ...skill("bar", ["Wipe the counter.", ...stays], "Serves gin."), ...skill("tea", lines) };
  expect(causeIn(await checkChange(base, head))).toMatchObject({
    mechanism: "method",
    places: numbers.map((line) => `skills/tea/SKILL.md:${line}`),
  });
});
