import { posix } from "node:path";
import { isRecord, type KeyPath, valueAt } from "../../../input/values.ts";
import { escapePattern } from "../../graders/text.ts";
import type { TaskFile } from "../../task-file.ts";
import {
  hasKey,
  onlyAboutLoading,
  skillLoadedBy,
  someItemHas,
  type TaskDraft,
  type TaskFormat,
  taskId,
  textAt,
} from "../format.ts";
import { isDelimited } from "../table.ts";
import { readAssertion } from "./assertions.ts";
import { type PromptTemplate, promptsOf, templatesOf } from "./prompts.ts";
import { type PromptfooTest, testsAt, testsOf } from "./tests.ts";
import { fileNamedBy, filesNamedIn, NotSupported, namesFile, openNamed, render, type Vars } from "./values.ts";

interface PromptfooSuite {
  /** Paths in values are relative to it. */
  config: TaskFile;
  templates: PromptTemplate[];
  defaults?: PromptfooTest;
}

const PROMPT_VARS = ["prompt", "question", "request", "input", "query", "task"];
/** Options that change what is asked or graded, by code or from test to test. */
const UNSUPPORTED_OPTIONS = ["transform", "postprocess", "transformVars", "storeOutputAs"];
const MOST_COMBINATIONS = 10_000;

const areTests = (value: unknown): boolean => someItemHas(value, ["vars", "assert"]);

const isConfig = (value: unknown): boolean =>
  hasKey(value, ["tests"]) &&
  (hasKey(value, ["prompts", "providers", "targets", "defaultTest"]) || areTests(valueAt(value, ["tests"])));

export const promptfoo: TaskFormat = {
  name: "promptfoo",
  places: ["**/promptfooconfig.{yaml,yml,json}"],
  claims: (file) =>
    isDelimited(file.path)
      ? /__expected/i.test(file.text)
      : isConfig(file.document.value) || areTests(file.document.value),
  async read(config) {
    const value = isDelimited(config.path) ? undefined : config.document.value;
    const shared: PromptfooSuite = { config, templates: [] };
    // First, so that the files which hold them are withheld even where they cannot be run.
    const tests = isRecord(value) ? await testsAt(config, ["tests"]) : await testsOf(config);
    withholdNamed(config, tests.flatMap(assertedBy));
    if (isRecord(value)) {
      if (value.scenarios) {
        withholdNamed(config, value.scenarios);
        config.skip(["scenarios"], "promptfoo's scenarios");
      }
      const providers = JSON.stringify(value.providers ?? value.targets ?? "");
      for (const key of ["working_dir", "transform"].filter((one) => providers.includes(`"${one}":`))) {
        config.skip(["providers"], `a provider's ${key}`);
      }
      if (value.extensions) config.skip(["extensions"], "promptfoo's extensions");
      if (value.defaultTest) [shared.defaults] = await testsAt(config, ["defaultTest"]);
      withholdNamed(config, [value.assertionTemplates, ...assertedBy(shared.defaults)]);
      const prompts = promptsOf(config, value.prompts);
      const read = prompts.map((prompt) => readIfSupported(config, ["prompts"], () => templatesOf(config, prompt)));
      shared.templates = (await Promise.all(read)).flat();
      if (prompts.length > 0 && shared.templates.length === 0) return [];
    }
    const drafts = await Promise.all(
      tests.map((test) => readIfSupported(test.file, test.at, () => draftsOf(test, shared))),
    );
    return drafts.flat();
  },
};

const assertedBy = (test?: PromptfooTest): unknown[] => test?.asserts.map(({ value }) => value) ?? [];

function withholdNamed(config: TaskFile, value: unknown): void {
  for (const name of new Set(filesNamedIn(value))) config.withhold(name);
}

function readIfSupported<T>(file: TaskFile, at: KeyPath, work: () => Promise<T[]>): Promise<T[]> {
  return file.readTask(at, {}, () =>
    work().catch((error: unknown) => {
      throw error instanceof NotSupported ? file.unsupported(at, error.message) : error;
    }),
  );
}

/** Written out, or in one or more files. */
async function varsOf(test?: PromptfooTest): Promise<Vars> {
  const parts = [test?.vars ?? []].flat().map(async (part) => {
    const vars = test && typeof part === "string" ? (await openNamed(test.file, part)).document.value : part;
    if (!isRecord(vars) || "$ref" in vars) throw new NotSupported("vars that are no mapping");
    return vars;
  });
  return Object.assign({}, ...(await Promise.all(parts)));
}

/** A variable whose file is a glob stands for the list of its files. */
function withGlobsListed(config: TaskFile, vars: Vars): Vars {
  const entries = Object.entries(vars).map(([name, value]) => {
    const paths = namesFile(value) && value.includes("*") ? config.tree.matching(fileNamedBy(config, value)) : [];
    return [name, paths.length > 0 ? paths.map((path) => `file://${posix.relative(config.folder, path)}`) : value];
  });
  return Object.fromEntries(entries);
}

/** A variable that lists texts makes a test of each. */
function expand(vars: Vars): Vars[] {
  return Object.entries(vars).reduce<Vars[]>(
    (sets, [name, value]) => {
      if (!Array.isArray(value) || typeof value[0] !== "string") return sets;
      if (sets.length * value.length > MOST_COMBINATIONS) {
        throw new NotSupported(`vars with over ${MOST_COMBINATIONS} combinations`);
      }
      return sets.flatMap((set) => value.map((choice) => ({ ...set, [name]: choice })));
    },
    [vars],
  );
}

/** A variable's file is its text, but for YAML, which becomes JSON. */
async function withFilesRead(config: TaskFile, vars: Vars, templates: readonly string[]): Promise<Vars> {
  const entries = Object.entries(vars).map(async ([name, value]) => {
    if (!namesFile(value)) return [name, value];
    const use = new RegExp(String.raw`\{\{-?\s*${escapePattern(name)}\s*-?\}\}`);
    const file = await openNamed(
      config,
      value,
      templates.some((text) => use.test(text)),
    );
    return [name, /\.ya?ml$/i.test(file.path) ? JSON.stringify(file.document.value) : file.text.trim()];
  });
  return Object.fromEntries(await Promise.all(entries));
}

/** Those that the test's own `prompts` names, where `*` ends a name's start and a group stands for `group:name`. */
function templatesFor(wanted: readonly string[] | undefined, templates: readonly PromptTemplate[]): string[] {
  const fits = (name: string): boolean =>
    wanted?.some((one) => name === one || name.startsWith(one.endsWith("*") ? one.slice(0, -1) : `${one}:`)) ?? false;
  const chosen = templates.filter(({ names }) => !wanted || names.some(fits));
  if (chosen.length === 0) throw new NotSupported("a test's own prompts that name no label or id");
  return chosen.map(({ text }) => text);
}

function ownTemplate(vars: Vars): string {
  const names = Object.keys(vars);
  const name = names.length === 1 ? names[0] : PROMPT_VARS.find((one) => one in vars);
  if (!name) throw new NotSupported("several vars with no prompt to put them in");
  return `{{${name}}}`;
}

async function draftsOf(test: PromptfooTest, { config, templates, defaults }: PromptfooSuite): Promise<TaskDraft[]> {
  const { file, at } = test;
  const skill = (await file.skill()) ?? (await config.skill());
  const tagged = await file.skillCalled(textAt(test.metadata, "skill"));
  const options = { ...defaults?.options, ...JSON.parse(JSON.stringify(test.options ?? {})) };
  const option = UNSUPPORTED_OPTIONS.find((key) => options[key]);
  if (option) throw new NotSupported(`the option ${option}`);
  if (test.providerOutput ?? defaults?.providerOutput) throw new NotSupported("providerOutput");
  if (test.assertScoringFunction ?? defaults?.assertScoringFunction) file.skip(at, "assertScoringFunction");
  if (test.threshold ?? defaults?.threshold) file.skip(at, "a test's threshold (each check counts by itself)");
  const asserts = [...(options.disableDefaultAsserts ? [] : (defaults?.asserts ?? [])), ...test.asserts];
  if (options.rubricPrompt) file.skip(at, "a rubricPrompt");
  const given = { ...(await varsOf(defaults)), ...(await varsOf(test)) };
  const texts =
    templates.length > 0 ? templatesFor(test.prompts ?? defaults?.prompts, templates) : [ownTemplate(given)];
  const drafts: TaskDraft[] = [];
  for (const named of options.disableVarExpansion ? [given] : expand(withGlobsListed(config, given))) {
    const vars = await withFilesRead(config, named, texts);
    const checks = (await Promise.all(asserts.map((one) => readAssertion(one, config, vars)))).flat();
    for (const template of texts) {
      const prompt = `${options.prefix ?? ""}${render(template.trim(), vars)}${options.suffix ?? ""}`.trim();
      if (!prompt) throw new NotSupported("an empty prompt");
      drafts.push({
        id: taskId(skill, test.description ?? undefined, prompt),
        skill: skill ?? tagged ?? skillLoadedBy(checks) ?? (await file.likelySkill()),
        prompt,
        inputs: [],
        checks,
        ...onlyAboutLoading(checks),
        source: file.place(at),
      });
    }
  }
  return drafts;
}
