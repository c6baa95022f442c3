import { expect, test } from "vitest";
import { ADAPTERS } from "../../src/agents/external/adapters/index.ts";
import { episodesThatFit } from "../../src/agents/external/agent.ts";
import { needsPrograms, setupLineFor } from "../../src/agents/programs.ts";
import { skillFile } from "../support/shop.ts";
import { filesOf, libraryOf } from "./support/kit.ts";

test.each([
  [{ "tea/brew.py": "print(1)" }, true],
  [{ "tea/brew.sh": "set -e\nnode brew" }, true],
  [{ "tea/notes.md": "Run `git diff` first." }, true],
  [{ "tea/brew.sh": "grep tea menu | sort" }, false],
  [{ "tea/notes.md": "Boil it and\nmake sure of the `node` (python or not)." }, false],
])("a skill with %j needs real programs: %s", (files, expected) => {
  expect(needsPrograms([libraryOf({ "tea/SKILL.md": skillFile("tea", "Brews.", "Steep."), ...files })], [])).toBe(
    expected,
  );
});

test("a task's own scripts need real programs too", () => {
  const task = { prompt: "Brew.", files: filesOf({}) };
  expect(needsPrograms([], [task])).toBe(false);
  expect(needsPrograms([], [{ ...task, setup: "git init" }])).toBe(true);
  expect(needsPrograms([], [{ ...task, answerKey: filesOf({ "check.py": "" }) }])).toBe(true);
});

test("the setup line names the packages that bring the missing modules", () => {
  expect(setupLineFor(["python:yaml", "node:docx", "python:lxml", "python:_ssl"])).toBe(
    "setup: python3 -m venv $TOOLS && pip install lxml pyyaml && npm install --global docx",
  );
});

test("as many agent CLIs run at once as concurrency and memory allow, and at least one", () => {
  const fitting = (gigabytes) => episodesThatFit(ADAPTERS.opencode, 16, gigabytes * 2 ** 30);
  expect([64, 7, 0.1].map(fitting)).toEqual([16, 7, 1]);
});
