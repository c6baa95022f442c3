import { Unmeasured } from "../../errors.ts";
import type { Files } from "../../files.ts";
import { NO_SKILLS } from "../../library/library.ts";
import { clipped, listed } from "../../words.ts";
import type { TaskInput } from "../agent.ts";
import { missingProgramsIn } from "../observations.ts";
import type { CommandResult, Sandbox } from "./sandbox.ts";

interface Script {
  /** How a message starts that is about it. */
  name: string;
  command: string;
  files: Files;
  task: TaskInput;
}

/** Runs a task's own command in a fresh workspace. There is no library, since the pull request wrote that. */
export async function runScript(
  sandbox: Sandbox,
  { name, command, files, task }: Script,
): Promise<CommandResult & { files: Files }> {
  const workspace = await sandbox.open(files, NO_SKILLS, task.limits?.commandSeconds);
  const result = await workspace.run(command).catch(async (error: unknown) => {
    await workspace.close();
    throw error;
  });
  const after = await workspace.close();
  const missing = missingProgramsIn(result.output);
  if (missing.length > 0) throw new Unmeasured(`${name} needs ${listed(missing)}, which the sandbox lacks.`, "lasting");
  return { ...result, files: after };
}

/** The task with its workspace as its set-up leaves it, so that no agent has to know of set-ups. */
export async function setUp<T extends TaskInput>(sandbox: Sandbox, task: T): Promise<T> {
  if (!task.setup) return task;
  const name = "The task's set-up";
  const { exitCode, output, files } = await runScript(sandbox, { name, command: task.setup, files: task.files, task });
  if (exitCode !== 0) throw new Unmeasured(`${name} exits with ${exitCode}: ${clipped(output.trim(), 200)}`, "lasting");
  return { ...task, files };
}
