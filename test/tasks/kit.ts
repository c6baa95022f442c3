import { expect } from "vitest";
import { textFile, textOf } from "../../src/files.ts";
import { openWorkingTree } from "../../src/git/revision.ts";
import { NO_SKILLS } from "../../src/library/library.ts";
import { gradeChecks } from "../../src/tasks/graders/index.ts";
import { readSuite } from "../../src/tasks/read.ts";
import { modelServer } from "../support/model-server.ts";
import { repository } from "../support/repository.ts";
import { skillFile } from "../support/shop.ts";

export const skill = (name, ...lines) =>
  skillFile(name, `Knows about ${name}.`, ...(lines.length ? lines : ["Be brief."]));

export const suiteOf = async (files, patterns?) =>
  readSuite(await openWorkingTree(repository(files).root), { patterns, configFile: "regression-tax.yml" });

/** The first mistake in the files. */
export async function refusalOf(files, patterns?) {
  const [{ kind, file, line, reason }] = (await suiteOf(files, patterns)).unreadable;
  expect(kind).toBe("mistake");
  return `${file}:${line}: ${reason}`;
}

export const labelsOf = (task) =>
  task.checks.map(({ label, weight }) => (weight === 1 ? label : `${label} [${weight}]`));

export const textsOf = (files) => Object.fromEntries([...files].map(([path, file]) => [path, textOf(file)]));

/** Grades an episode that is given outright. */
export function grade(task, { answer = "", calls = [], loaded = [], files = {}, ...rest }) {
  const steps = [
    { kind: "user", text: task.prompt },
    ...calls.map(([tool, input, output = ""]) => ({ kind: "call", tool, input, output })),
    { kind: "agent", text: answer },
  ];
  const made = Object.entries<string>(files).map(([path, text]) => [path, textFile(text)]);
  const trace = { steps, answer, loaded };
  return gradeChecks(task.checks, {
    task,
    trace,
    library: NO_SKILLS,
    files: new Map([...task.files, ...made]),
    ...rest,
  });
}

export const scoresOf = async (task, episode) => (await grade(task, episode)).map(({ score }) => score);

/** Runs the built CLI on a change to a skill that no task loads, so that each task gets an ordinary episode. */
export async function runTasks(tasks, script, { files = {}, changes = {}, config = "" } = {}) {
  const model = await modelServer(script);
  const repo = repository({
    "regression-tax.yml": `model: openai-compatible/scripted\nsample: all\n${config.includes("draftTasks") ? "" : "draftTasks: false\n"}${config}`,
    "evals/tasks.yml": JSON.stringify(tasks),
    "skills/spare/SKILL.md": skill("spare"),
    ...files,
  });
  repo.write({ "skills/spare/SKILL.md": skill("spare", "Be kind."), ...changes });
  const run = await repo.cli(["check", "--base", "main"], model.env);
  expect(run.report, run.stderr).toBeDefined();
  const byId = Object.fromEntries(run.report.tasks.map((task) => [task.id, task]));
  const results = Object.fromEntries(
    run.report.tasks.map(({ id, checks, trials, reason }) => [id, reason ?? checks.map(({ head }) => head / trials)]),
  );
  return { ...run, model, repo, byId, results };
}
