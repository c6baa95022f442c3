import { execFile } from "node:child_process";
import { cpSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { repository, temporaryFolder } from "../support/repository.ts";
import { HARMFUL, openShop } from "../support/shop.ts";

const run = (cwd, program, args, env = process.env) =>
  promisify(execFile)(program, args, { cwd, env }).then(
    (result) => ({ ...result, code: 0 }),
    (failure) => failure,
  );

/** A repository that holds the package as a release of today's source would. */
async function release() {
  const repo = repository({});
  for (const path of ["package.json", "action.yml", "schemas", "fixtures/demo"]) {
    cpSync(path, join(repo.root, path), { recursive: true });
  }
  expect(await run(".", "npm", ["run", "bundle", "--", join(repo.root, "dist")])).toMatchObject({ code: 0 });
  repo.commit();
  return repo.root;
}

const SOURCES = {
  "npm pack": async (root) => join(root, (await run(root, "npm", ["pack", "--silent"])).stdout.trim()),
  "a git URL": async (root) => `git+${pathToFileURL(root)}`,
};

const PROGRAM = `import { check, InputError, type Report, renderComment } from "regression-tax";

const report: Report = await check({ root: "ROOT", base: "main" });
const verdict: "pass" | "block" | "inconclusive" = report.verdict;
// @ts-expect-error A report that had lost its types would allow this.
report.tasks[0]?.outcome satisfies number | undefined;
// @ts-expect-error
const refusal = await check({ root: "ROOT", base: 404 }).catch((error) => error instanceof InputError);
console.log(verdict, refusal, renderComment(report));
`;

test.each(Object.entries(SOURCES))(
  "installed from %s, it runs the demo, a check and a typed program",
  async (_, sourceOf) => {
    const home = temporaryFolder();
    const source = await sourceOf(await release());
    writeFileSync(join(home, "package.json"), '{ "type": "module" }');
    expect(await run(home, "npm", ["install", "--no-audit", "--prefer-offline", source])).toMatchObject({ code: 0 });
    const files = readdirSync(home, { recursive: true }).map((path) => statSync(join(home, path)));
    expect(files.reduce((bytes, { size }) => bytes + size, 0)).toBeLessThan(30 * 2 ** 20);

    const { repo, model } = await openShop({ changes: HARMFUL });
    const env = { PATH: process.env.PATH, ...model.env };
    const bin = join(home, "node_modules/.bin/regression-tax");
    expect(await run(home, bin, ["demo"], env)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/skills\/pricing\/SKILL.md:8.*called grounding/),
    });
    expect(await run(repo.root, bin, ["check", "--base", "main"], env)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("skills/prices/SKILL.md:9"),
    });

    writeFileSync(join(home, "program.ts"), PROGRAM.replaceAll("ROOT", repo.root));
    const options = ["--strict", "--module", "nodenext", "--target", "es2023", "program.ts"];
    expect(await run(home, resolve("node_modules/.bin/tsc"), options)).toMatchObject({ code: 0, stdout: "" });
    expect((await run(home, process.execPath, ["program.js"], env)).stdout).toMatch(/^block true .*Net gain −2/s);
  },
);
