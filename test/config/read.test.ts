import { expect, test } from "vitest";
import { link, MODEL, prepare, skillsIn, summary } from "../library/kit.ts";
import { repository } from "../support/repository.ts";
import { config, HARMFUL, shopFiles } from "../support/shop.ts";

const CONFIG = "regression-tax.yml";
const TASKS = "evals/tasks.yml";
const task = (line) => `- id: a\n  prompt: Go.\n  expect:\n    ${line}\n`;

test.each([
  [CONFIG, config("gate:", "threshold: 1"), ':5: "threshold" is not a known key here. Indent it under "gate:".'],
  [CONFIG, config("gate: { max_regressions: 1 }"), "use one of: threshold, maxRegressions, untested, costlier."],
  [CONFIG, config("budget: { tokens: 20M }"), ":4: tokens: Write a number, with no unit"],
  [CONFIG, config("gate: { untested: fail }"), ":4: untested: Use one of: pass, block."],
  [CONFIG, config("concurrency: 0"), ":4: concurrency: It must be over 0."],
  [CONFIG, "model:openai/a\n", "with a space after the colon"],
  [CONFIG, `${MODEL}tasks: **/tasks.yml\n`, ':2: YAML takes "**/tasks.yml" for an alias. Put quotes'],
  [CONFIG, config("<<<<<<< HEAD", "sample: 3", "=======", "sample: 4", ">>>>>>> b"), ":4: The file has the marks"],
  [TASKS, task("contains: != 0"), ':4: YAML takes "!=" for a tag. Put quotes'],
])("a slip in %s is named with its fix (%#)", async (file, text, message) => {
  const repo = repository(shopFiles());
  repo.write({ [file]: text });
  await expect(prepare(repo)).rejects.toThrow(message);
});

test("a misspelt folder among skills: cannot let a change pass unseen, and a pull request can mend it", async () => {
  const folders = (name) => ({ [CONFIG]: `${MODEL}skills:\n  - skills/stock\n  - skills/${name}\n` });
  const repo = repository(shopFiles(folders("price")));
  repo.write(HARMFUL);
  await expect(prepare(repo)).rejects.toThrow(`${CONFIG}:4: skills: git has no folder "skills/price"`);
  repo.write(folders("prices"));
  expect(summary((await prepare(repo)).changes)).toEqual(["edited prices"]);
});

test("a folder among skills: may lie behind a link", async () => {
  const repo = repository(shopFiles({ [CONFIG]: `${MODEL}skills: [skills, via/deep]\n`, ...skillsIn("lib/deep/a") }));
  link(repo, { via: "lib" });
  repo.commit();
  expect((await prepare(repo)).head.skills).toHaveLength(3);
});

test("a config in another place, or behind a link, is named", async () => {
  const { [CONFIG]: text, ...files } = shopFiles();
  const repo = repository({ ...files, "billing/regression-tax.yaml": text });
  await expect(prepare(repo)).rejects.toThrow("To use billing/regression-tax.yaml, name it with --config");
  link(repo, { [CONFIG]: "billing/regression-tax.yaml" });
  await expect(prepare(repo)).rejects.toThrow(`${CONFIG}:1: This is a link.`);
});

test("a task file in Git LFS is left out and named", async () => {
  const pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 2\n";
  const { notes } = await prepare(repository(shopFiles({ [TASKS]: pointer })));
  expect(notes).toEqual([expect.stringMatching(/evals\/tasks\.yml:1: Git LFS stores only a pointer/)]);
});
