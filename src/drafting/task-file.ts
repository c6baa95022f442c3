import { formatPatch, structuredPatch } from "diff";
import { stringify } from "yaml";
import { digest } from "../digest.ts";
import type { Behaviour, BehaviourRow, WrittenTask } from "../report/behaviour.ts";

/** Head passes these, or should once the pull request is mended. */
const WORTH_KEEPING: BehaviourRow["result"][] = ["kept", "effective", "already", "regression"];

/** The tasks that could show a later regression, with only the checks that head's text calls for and the agent can pass. */
function usefulTasks({ tasks, rows }: Behaviour): WrittenTask[] {
  return tasks.flatMap((task) => {
    const checks = task.checks.filter((_, check) =>
      rows.some((row) => row.task === task.id && row.check === check && WORTH_KEEPING.includes(row.result)),
    );
    return task.needsSkill && checks.length > 0 ? { ...task, checks } : [];
  });
}

export function taskFileText(model: string, tasks: readonly WrittenTask[]): string {
  const entries = tasks.map(({ id, skill, start, prompt, files, checks }) => ({
    id,
    skill,
    start,
    prompt,
    files: files.length > 0 ? files : undefined,
    expect: checks.map(({ expect, negated, statement }) => ({
      ...(negated ? { not: expect } : expect),
      label: "judge" in expect || "loads" in expect ? undefined : statement,
    })),
  }));
  const heading = `# Model-written, by ${model.replace(/\s/g, " ")}. Each task was tried before it was kept.\n# Read them and correct them: they know only what the skill itself says.\n`;
  return heading + stringify(entries, { aliasDuplicateObjects: false });
}

export interface TaskFile {
  path: string;
  text: string;
  /** For `git apply`. */
  patch: string;
  tasks: number;
}

/** A new file, named by its content, so that neither it nor its ids can clash with those that were kept before. */
export function keptTaskFile(behaviour: Behaviour | undefined, folder = "evals"): TaskFile | undefined {
  const useful = behaviour ? usefulTasks(behaviour) : [];
  if (!behaviour || useful.length === 0) return undefined;
  const mark = digest(useful).slice(0, 6);
  const tasks = useful.map((task, index) => ({ ...task, id: task.id.replace(/[^/]*$/, `${mark}-${index + 1}`) }));
  const path = `${folder}/model-written-${mark}.tasks.yml`;
  const text = taskFileText(behaviour.model, tasks);
  const patch = formatPatch({ ...structuredPatch("/dev/null", `b/${path}`, "", text), isGit: true, isCreate: true });
  return { path, text, patch, tasks: tasks.length };
}
