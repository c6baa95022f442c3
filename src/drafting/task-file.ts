import { stringify } from "yaml";
import type { Behaviour, BehaviourRow, WrittenTask } from "../report/behaviour.ts";

/** Head passes these, or should once the pull request is mended. */
const WORTH_KEEPING: BehaviourRow["result"][] = ["kept", "effective", "already", "regression"];

/** The tasks that could show a later regression, with only the checks that head's text calls for and the agent can pass. */
export function usefulTasks({ tasks, rows }: Behaviour): WrittenTask[] {
  return tasks.flatMap((task) => {
    const checks = task.checks.filter((_, check) =>
      rows.some((row) => row.task === task.id && row.check === check && WORTH_KEEPING.includes(row.result)),
    );
    return task.needsSkill && checks.length > 0 ? { ...task, checks } : [];
  });
}

export function taskFileText(model: string, tasks: readonly WrittenTask[]): string {
  const entries = tasks.map(({ id, kind, skill, start, prompt, files, checks }) => ({
    id,
    skill,
    start,
    untilLoad: kind === "routing" ? checks.map(({ expect }) => expect.loads) : undefined,
    prompt,
    reply: false,
    files: files.length > 0 ? files : undefined,
    expect: checks.map(({ expect, negated, statement }) => ({
      ...(negated ? { not: expect } : expect),
      label: "judge" in expect || "loads" in expect ? undefined : statement,
    })),
  }));
  const heading = `# Model-written, by ${model.replace(/\s/g, " ")}. Each task was tried before it was kept.\n# Read them and correct them: they know only what the skill itself says.\n`;
  return heading + stringify(entries, { aliasDuplicateObjects: false });
}
