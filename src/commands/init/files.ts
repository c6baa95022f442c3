import { lstatSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { stringify } from "yaml";
import { InputError } from "../../errors.ts";
import { textOf } from "../../files.ts";
import { gitText } from "../../git/command.ts";
import type { Revision } from "../../git/revision.ts";
import { writeFiles } from "../../report/write.ts";

const WORKFLOW_FILE = ".github/workflows/regression-tax.yml";
/** Task files are found in both with no setting. */
const TASK_FOLDERS = ["evals", "skill-tasks"];

/** A task file that git ignores would never be read. */
export async function taskFolderIn(root: string): Promise<string> {
  const probes = TASK_FOLDERS.map((folder) => `${folder}/new.tasks.yml`);
  // Git fails where it ignores none of them.
  const ignored = await gitText(root, ["check-ignore", "--", ...probes]).catch(() => "");
  const folder = TASK_FOLDERS.find((_, index) => !ignored.split("\n").includes(probes[index] as string));
  if (folder) return folder;
  throw new InputError(`Git ignores ${probes.join(" and ")}, so tasks there would never be read. Change .gitignore.`);
}

/** One that runs the gate already, whatever its name, since a second would run it twice. Or else the usual name. */
export async function workflowFileOf(revision: Revision): Promise<string> {
  const paths = [...revision.entries.keys()].filter((path) => /^\.github\/workflows\/[^/]+\.ya?ml$/.test(path));
  const workflows = [...(await revision.read(paths))];
  return workflows.find(([, file]) => /^[ -]*uses: *\S+\/regression-tax@/m.test(textOf(file)))?.[0] ?? WORKFLOW_FILE;
}

/** Names no folders, so that skills and tasks that are added later are found too. */
export const configText = (
  model: string,
): string => `# openai/…, anthropic/… or openai-compatible/… (a server that speaks Chat Completions)
${stringify({ model })}
# Skills and tasks are found automatically. These settings are optional:
# skills: skills
# tasks: evals/tasks.yml
# sample: 40
# draftTasks: false
# gate: { threshold: 0 }
# budget: { tokens: 20000000 }
`;

/** A link counts too, even a dangling one, since writing would follow it. */
export const isTaken = (root: string, file: string): boolean =>
  lstatSync(join(root, file), { throwIfNoEntry: false }) !== undefined;

/** Overwrites nothing. Gives a line that says what it did. */
export function writeNew(root: string, file: string, text: string): string {
  if (isTaken(root, file)) return `Kept ${file}, which was there.`;
  writeFiles(dirname(join(root, file)), { [basename(file)]: text });
  return `Wrote ${file}.`;
}
