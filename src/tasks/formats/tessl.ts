import { posix } from "node:path";
import * as z from "zod";
import { errorAt } from "../../input/text.ts";
import { checkOf } from "../graders/index.ts";
import { judge } from "../graders/judge.ts";
import type { TaskFile } from "../task-file.ts";
import {
  hasKey,
  type InputFile,
  oneOrMore,
  setUpBy,
  someText,
  type TaskDraft,
  type TaskFormat,
  taskId,
} from "./format.ts";

const criteria = z.object({
  context: z.string().nullish(),
  checklist: z.array(
    z.object({ name: z.string().optional(), description: someText, max_score: z.number().nonnegative().default(1) }),
  ),
});

const fixture = z.object({ type: z.string(), path: z.string().optional(), installPath: z.string().default(".") });

const scenario = z.object({
  include: oneOrMore(someText),
  setup: oneOrMore(someText),
  fixture: fixture.optional(),
  fixtures: z.record(z.string(), fixture).default({}),
});

export const tessl: TaskFormat = {
  name: "Tessl",
  places: ["**/evals/**/criteria.json"],
  claims: (file) => posix.basename(file.path) === "criteria.json" && hasKey(file.document.value, ["checklist"]),
  async read(file) {
    const skill = await file.likelySkill();
    const id = taskId(skill, posix.basename(file.folder), "");
    // Tessl's generator leaves its summaries of the criteria beside them.
    file.withhold("capability.txt");
    file.withhold("../{instructions,summary,summary_infeasible}.json");
    return file.readTask([], { id, skill }, async () => {
      const task = await file.include(file.locate("task.md"));
      if (!task.text.trim()) throw errorAt(task.place([]), "The file is empty. Write the task in it.");
      const { context, checklist } = file.document.parse(criteria, file.document.value);
      const checks = checklist.map(({ name, description, max_score: weight }) =>
        checkOf(
          judge,
          { judge: name ? `${name}: ${description}` : description, reference: context || undefined },
          { weight },
        ),
      );
      const workspace = await workspaceOf(file);
      return {
        id,
        skill,
        prompt: task.text.trim(),
        ...workspace,
        checks,
        reply: false as const,
        source: task.place([]),
      };
    });
  },
};

async function workspaceOf(file: TaskFile): Promise<Pick<TaskDraft, "inputs" | "setup">> {
  const has = (name: string): boolean =>
    file.tree.has(file.locate(name)) || file.tree.under(file.locate(name)).length > 0;
  const settings = has("scenario.json") ? await file.include(file.locate("scenario.json")) : undefined;
  const { include, setup, fixture, fixtures } = settings
    ? settings.document.parse(scenario, settings.document.value)
    : scenario.parse({});
  const installed = [...Object.values(fixtures), ...(fixture ? [fixture] : [])].map(
    ({ type, path, installPath }): InputFile => {
      if (type !== "directory" || !path) throw (settings ?? file).unsupported([], `a fixture of the type "${type}"`);
      return { path: installPath, from: [file.locate(path)] };
    },
  );
  const included = (include.length > 0 ? include : ["resources"].filter(has)).map((path) => ({
    path: path.replace(/^(\.\.\/)+/, ""),
    from: [file.locate(path)],
  }));
  const names = setup.length > 0 ? setup : ["setup.sh"].filter(has);
  const scripts = await Promise.all(
    names.map(async (name) => setUpBy(await file.include(file.locate(name)), file.folder)),
  );
  return {
    inputs: [...installed, ...included, ...scripts.flatMap((script) => script.inputs)],
    setup: scripts.map((script) => `(\n${script.setup}\n)`).join(" &&\n") || undefined,
  };
}
