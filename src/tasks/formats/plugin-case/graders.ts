import { posix } from "node:path";
import * as z from "zod";
import { toolName } from "../../../agents/tool-names.ts";
import { textOf } from "../../../files.ts";
import { parseInput } from "../../../input/document.ts";
import { type KeyPath, valueAt } from "../../../input/values.ts";
import { enclosingFolder, isWithin } from "../../../paths.ts";
import { file as fileGrader } from "../../graders/file.ts";
import type { Grader } from "../../graders/grader.ts";
import type { CheckOptions } from "../../graders/index.ts";
import { judge } from "../../graders/judge.ts";
import { ANY_SKILL, loads } from "../../graders/loads.ts";
import { pattern, regex, thoseMatching } from "../../graders/regex.ts";
import { tool, toolOrder } from "../../graders/tools.ts";
import type { SuiteFiles } from "../../suite-files.ts";
import type { Check } from "../../task.ts";
import type { TaskFile } from "../../task-file.ts";
import { someText, translatedCheck } from "../format.ts";

export interface CaseGrader {
  file: TaskFile;
  at: KeyPath;
  value: unknown;
  /** The text below a grader file's front matter. */
  body?: string;
}

interface PluginSkills {
  name?: string;
  /** Those that fit a pattern for the Skill tool's input. */
  matching(input: string): string[];
}

interface GraderReading {
  checks: Check[];
  /** It only shows whether the plugin fired. */
  indicator: boolean;
  /** Tools without which it cannot pass. */
  needs: string[];
  /** The skill that it is about. */
  skill?: string;
}

const MANIFEST = "/.claude-plugin/plugin.json";

const target = z.union([z.string(), z.object({ path: someText })]).default("last_message");
const use = z.object({ tool: someText, input_match: pattern.optional() });
const step = z.union([someText.transform((name): z.output<typeof use> => ({ tool: name })), use]);

const common = z.object({ type: someText, weight: z.number().nonnegative().optional(), arm: z.string().optional() });
const regexFields = z.object({
  pattern: z.string().min(1),
  flags: z.string().optional(),
  match: z
    .string()
    .regex(/^(contains|not_contains|count: ?\d+)$/, "Use contains, not_contains or count:N.")
    .default("contains"),
  target,
});
const usedFields = use.extend({ min: z.int().default(1), max: z.int().optional() });

// A plugin may have thousands of cases.
const plugins = new WeakMap<SuiteFiles, Map<string, Promise<PluginSkills>>>();

export function pluginAround({ tree, path }: TaskFile): Promise<PluginSkills> {
  const root = enclosingFolder(path, { has: (folder) => tree.has(posix.join(folder, MANIFEST)) }) ?? ".";
  const known = plugins.get(tree) ?? new Map<string, Promise<PluginSkills>>();
  const plugin = known.get(root) ?? readPlugin(tree, root);
  plugins.set(tree, known.set(root, plugin));
  return plugin;
}

async function readPlugin(tree: SuiteFiles, root: string): Promise<PluginSkills> {
  const manifest = posix.join(root, MANIFEST);
  const given = tree.has(manifest) && valueAt(parseInput(manifest, textOf(await tree.read(manifest))).value, ["name"]);
  const name = (typeof given === "string" && given) || undefined;
  const folders = [...tree.skillFolders].filter((folder) => isWithin(folder, root));
  const skills = await Promise.all(folders.map((folder) => tree.skillName(folder)));
  // Claude Code puts the plugin's name before the skill's, and other agents do not.
  const calls = skills.map((skill) => ({
    skill,
    inputs: [skill, `${name}:${skill}`].map((one) => JSON.stringify({ skill: one })),
  }));
  const known = new Map<string, string[]>();
  function matching(input: string): string[] {
    const found = known.get(input) ?? thoseMatching(input, calls, ({ inputs }) => inputs).map(({ skill }) => skill);
    known.set(input, found);
    return found;
  }
  return { name, matching };
}

export function readGrader({ file, at, value, body }: CaseGrader, plugin: PluginSkills): GraderReading {
  const { type, weight, arm } = file.document.parse(common, value, at);
  const fields = <T>(schema: z.ZodType<T>, given: object = {}): T =>
    file.document.parse(schema, { ...given, ...(value as object) }, at);
  const check = (grader: Grader, spec: object, options?: CheckOptions): Check[] =>
    translatedCheck([file, at], grader, spec, { weight, ...options });
  const reading = (checks: Check[], needs: string[] = []): GraderReading => ({
    checks,
    needs,
    indicator: arm === "with-only",
  });

  switch (type) {
    case "regex": {
      const { pattern, flags, match, target } = fields(regexFields, { pattern: body });
      if (target === "trace" && /"(type|name|role|subtype)"|tool_use|tool_result/.test(pattern)) {
        return reading(file.skip(at, "a pattern for the form of Claude Code's own trace"));
      }
      if (typeof target === "string" && !["last_message", "trace", "files"].includes(target)) {
        return reading(file.skip(at, `the target "${target}"`));
      }
      const where =
        typeof target === "string"
          ? { over: { trace: "transcript", files: "new files" }[target] }
          : { in: target.path };
      const count = match.startsWith("count") ? Number(match.slice("count:".length)) : undefined;
      const checks = check(regex, { regex: pattern, flags, count, ...where }, { negated: match === "not_contains" });
      return reading(checks, typeof target === "string" && target !== "files" ? [] : ["Write"]);
    }
    case "llm": {
      const { criteria, focus } = fields(z.object({ criteria: someText, focus: target }), { criteria: body });
      if (focus === "mock_calls") return reading(file.skip(at, `the focus "${focus}"`));
      if (typeof focus === "string") return reading(check(judge, { judge: criteria }));
      return reading(check(judge, { judge: `Of the file ${focus.path}: ${criteria}` }), ["Write"]);
    }
    case "file_exists": {
      const { path, exists } = fields(z.object({ path: someText, exists: z.boolean().default(true) }));
      return reading(check(fileGrader, { file: path, created: true }, { negated: !exists }), exists ? ["Write"] : []);
    }
    case "tool_order": {
      const { before, after } = fields(z.object({ before: step, after: step }));
      const order = [before, after].map((one) => ({ tool: one.tool, input: one.input_match }));
      return reading(check(toolOrder, { toolOrder: order }), [before.tool, after.tool]);
    }
    case "tool_used": {
      const { tool: name, input_match: input, min, max } = fields(usedFields);
      const asCalls = (): Check[] => check(tool, { tool: name, input, min, max });
      if (toolName(name) !== "skill") return reading(asCalls(), min > 0 ? [name] : []);
      const names = input === undefined ? [ANY_SKILL] : plugin.matching(input);
      const isPlain = (min === 1 && max === undefined) || (min === 0 && max === 0);
      let checks: Check[];
      if (names.length === 0) checks = file.skip(at, "a Skill grader whose input_match fits no skill's name");
      else if (isPlain) checks = check(loads, { loads: names }, { negated: max === 0 });
      else checks = asCalls().map((one) => ({ ...one, aboutLoading: true }));
      return {
        checks,
        needs: [],
        indicator: arm !== "both",
        skill: input && names.length === 1 ? names[0] : undefined,
      };
    }
    default:
      if (type === "baseline")
        file.withhold(
          posix.join(at.length > 0 ? "." : "..", fields(z.object({ baseline_file: someText })).baseline_file),
        );
      return reading(file.skip(at, `the grader type "${type}"`));
  }
}
