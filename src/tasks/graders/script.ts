import { posix } from "node:path";
import * as z from "zod";
import { knowingOwnPath, quoted } from "../../agents/sandbox/sandbox.ts";
import { Unmeasured } from "../../errors.ts";
import { type StoredFile, textFile, textOf } from "../../files.ts";
import { clipped } from "../../words.ts";
import { defineGrader, type Grade, type Grading, passIf } from "./grader.ts";
import { lastLine, refuseLackingModule, runOnWork, staged } from "./programs.ts";

const PROGRAMS: Record<string, string> = { ".py": "python3", ".js": "node", ".mjs": "node", ".cjs": "node" };

const schema = z.object({
  script: z.string().min(1).describe("A script, relative to the task file, that exits with 0 for a pass."),
  with: z.array(z.string().min(1)).default([]).describe("Files that only the script gets, relative to the task file."),
});

type ScriptOptions = z.output<typeof schema>;

/** Programs go by their names, since a sandbox has them in places of its own. */
function commandFor(path: string, code: string): string {
  const words = /^#!(.*)/.exec(code)?.[1]?.trim().split(/\s+/) ?? [];
  const [named, ...options] = posix.basename(words[0] ?? "") === "env" ? words.slice(words[1] === "-S" ? 2 : 1) : words;
  const program = named ? posix.basename(named) : (PROGRAMS[posix.extname(path)] ?? "bash");
  // The built-in shell takes options such as -e only from `set`.
  const viaSet = /^(ba)?sh$/.test(program) && options.length > 0;
  return [program, ...(viaSet ? ["-c", `set ${options.join(" ")}; . "$0"`] : options), path].map(quoted).join(" ");
}

/** A shell says so with its status. Python and Node name the file first, where nothing of it has run. */
const cannotBeParsed = (path: string, exitCode: number, output: string): boolean =>
  (exitCode === 2 && /syntax error/i.test(output)) ||
  (/^(Syntax|Indentation|Tab)Error: /m.test(output) && (output.split("\n", 1)[0] as string).includes(path));

async function gradeScript(spec: ScriptOptions, grading: Grading): Promise<Grade> {
  const { task, trace } = grading;
  const keyed = (name: string): StoredFile => task.answerKey?.get(name) as StoredFile;
  const [name, path] = [`The script ${spec.script}`, staged(spec.script)];
  // Through text, since a shell cannot read Windows line ends.
  const code = textOf(keyed(spec.script));
  const command = commandFor(path, code);
  const own: [string, StoredFile][] = [
    // First, so that a file of this name in `with` takes its place.
    ["answer.txt", textFile(trace.answer)],
    ...spec.with.map((other): [string, StoredFile] => [other, keyed(other)]),
    [spec.script, textFile(/^'(ba)?sh'/.test(command) ? knowingOwnPath(code) : code, true)],
  ];
  const { exitCode, output } = await runOnWork({ name, command, own }, grading);
  if (exitCode !== 0) {
    refuseLackingModule(name, output, task);
    if (cannotBeParsed(path, exitCode, output)) {
      throw new Unmeasured(`${name} is broken: ${clipped(output.trim(), 200)}`, "lasting");
    }
  }
  return passIf(exitCode === 0, lastLine(output) || undefined);
}

export const script = defineGrader({
  kind: "script",
  schema,
  label: (spec) => `${spec.script} succeeds`,
  needs: (spec) => [spec.script, ...spec.with],
  grade: (specs, grading) => Promise.all(specs.map((spec) => gradeScript(spec, grading))),
});
