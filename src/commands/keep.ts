import { patchBetween } from "../diagnosis/revert.ts";
import { digest } from "../digest.ts";
import { taskFileText, usefulTasks } from "../drafting/task-file.ts";
import { InputError } from "../errors.ts";
import { textFile } from "../files.ts";
import type { Report } from "../report/schema.ts";
import { counted } from "../words.ts";
import { lastReport } from "./explain.ts";
import { taskFolderIn, writeNew } from "./init/files.ts";
import { type CommonOptions, EXIT, placeOf } from "./session.ts";

export interface KeptTasks {
  path: string;
  text: string;
  /** For `git apply`. */
  patch: string;
  count: number;
}

/**
 * The report's useful model-written tasks as a new task file. It is named by its content, so that neither it nor its
 * ids can clash with those that were kept before.
 */
export function keptTasks({ behaviour }: Pick<Report, "behaviour">, folder = "evals"): KeptTasks | undefined {
  const useful = behaviour ? usefulTasks(behaviour) : [];
  if (!behaviour || useful.length === 0) return undefined;
  const mark = digest(useful).slice(0, 6);
  const tasks = useful.map((task, index) => ({ ...task, id: task.id.replace(/[^/]*$/, `${mark}-${index + 1}`) }));
  const path = `${folder}/model-written-${mark}.tasks.yml`;
  const text = taskFileText(behaviour.model, tasks);
  const patch = patchBetween(new Map(), new Map([[path, textFile(text)]])) as string;
  return { path, text, patch, count: tasks.length };
}

export async function keep(options: CommonOptions): Promise<number> {
  const { root } = await placeOf(options);
  const kept = keptTasks(await lastReport(options), await taskFolderIn(root));
  if (!kept) {
    throw new InputError(
      'The last report has no model-written task that needs the skill and that the agent passes. Run "regression-tax check" on a change, or "regression-tax init --draft".',
    );
  }
  console.log(writeNew(root, kept.path, kept.text));
  console.log(
    `It holds ${counted(kept.count, "model-written task")}. Read them, and commit the file. If the config has "tasks:", that must name it.`,
  );
  return EXIT.pass;
}
