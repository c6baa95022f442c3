import { BUILT_IN_TOOLS } from "../agents/built-in/tools.ts";
import { KNOWN_TOOLS } from "../agents/tool-names.ts";
import { isBuiltIn, runsOf } from "../config/runs.ts";
import type { Config } from "../config/schema.ts";
import { InputError } from "../errors.ts";
import type { StoredFile } from "../files.ts";
import type { Side } from "../gate/series.ts";
import type { Revision } from "../git/revision.ts";
import { type HarnessFile, harnessAt, harnessFileOf, parseHarness } from "../harness/file.ts";
import { type HarnessRule, rulesOf } from "../harness/schema.ts";
import { parseInput } from "../input/document.ts";
import { sizeLimit } from "../input/sizes.ts";
import { decodeInput, errorAt } from "../input/text.ts";
import type { LibrarySource } from "../library/read.ts";

const checkSize = sizeLimit(1, "the harness file", "Longer instructions belong in a skill.");

/** The revision's harness file, found sound for the built-in agent. `originalOf` knows copies of expected answers. */
export async function readHarnessFile(
  revision: Revision,
  path: string,
  originalOf: (file: StoredFile) => string | undefined,
): Promise<StoredFile | undefined> {
  const file = (await revision.read([path], checkSize)).get(path);
  if (!file) return undefined;
  const top = { file: path, line: 1 };
  if (revision.entries.get(path)?.kind === "link") throw errorAt(top, "This is a link. Put the file itself here.");
  const text = decodeInput(path, file);
  for (const rule of rulesOf(parseHarness(text, path))) {
    const misfit = misfitOf(rule);
    if (misfit) throw parseInput(path, text).error(rule.path, misfit);
  }
  const original = originalOf(file);
  if (original) throw errorAt(top, `It holds a copy of ${original}, which no agent may see. Take that out.`);
  return file;
}

/** A rule about a tool or an argument that does not exist would never act, and never say so. */
function misfitOf({ path: [layer, key = "", inner = ""], value }: HarnessRule): string | undefined {
  const ofAction = { tools: String(value), arguments: inner, refuse: inner }[key];
  const name = layer === "contract" ? key : layer === "action" ? ofAction : undefined;
  if (name === undefined) return undefined;
  const tool = BUILT_IN_TOOLS.find((candidate) => candidate.name === name);
  if (!tool) return `The built-in agent has no tool "${name}". Name one of ${KNOWN_TOOLS}.`;
  const { required } = tool.parameters;
  return key === "arguments" && !required.includes(String(value))
    ? `${name} has no argument "${value}". Write the model's name for it, a colon, and ${required.join(" or ")}.`
    : undefined;
}

interface Rules {
  config: Config;
  configFile: string;
  source: Required<LibrarySource>;
}

export interface Harnesses extends Partial<Record<Side, HarnessFile>> {
  notes: string[];
}

/** Each side's own harness file. Head's must be sound. Base's need not be, or no pull request could mend it. */
export async function readHarnesses(
  { config, configFile, source }: Rules,
  { base, head }: { base?: Revision; head: Revision },
): Promise<Harnesses> {
  const path = harnessFileOf(configFile);
  const notes: string[] = [];
  if (!runsOf(config).some(isBuiltIn)) {
    if (head.entries.has(path)) notes.push(`${path} is neither applied nor tested: it is for the built-in agent only.`);
    return { notes };
  }
  const read = (revision: Revision): Promise<StoredFile | undefined> =>
    readHarnessFile(revision, path, source.originalOf);
  const excuse = (error: unknown): undefined => {
    if (!(error instanceof InputError)) throw error;
    notes.push(`Base's harness cannot be used (${error.message}), so base runs with none.`);
  };
  const files = { head: await read(head), base: base && (await read(base).catch(excuse)) };
  if (!files.base && !files.head) return { notes };
  return { base: harnessAt(path, files.base), head: harnessAt(path, files.head), notes };
}
