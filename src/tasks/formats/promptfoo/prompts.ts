import { posix } from "node:path";
import * as z from "zod";
import { isRecord } from "../../../input/values.ts";
import type { TaskFile } from "../../task-file.ts";
import { fileNamedBy, NotSupported, namesFile, openNamed } from "./values.ts";

export interface PromptTemplate {
  text: string;
  /** What a test's own `prompts` may call it. */
  names: string[];
}

const text = z.string().optional();
const prompt = z.union([z.string().transform((raw) => ({ raw })), z.object({ raw: text, id: text, label: text })]);

interface WrittenPrompt {
  raw?: string;
  id?: string;
  label?: string;
}

/** One, a list, or a map from each to its label. */
export function promptsOf({ document }: TaskFile, given: unknown): WrittenPrompt[] {
  const isMap = isRecord(given) && !("raw" in given || "id" in given);
  const list = isMap ? Object.entries(given).map(([raw, label]) => ({ raw, label })) : [given ?? []].flat();
  return document.parse(z.array(prompt), list, ["prompts"]);
}

export async function templatesOf(
  config: TaskFile,
  { id, raw = id ?? "", label }: WrittenPrompt,
): Promise<PromptTemplate[]> {
  if (/^(exec:|(portkey|langfuse|helicone):\/\/)/.test(raw)) throw new NotSupported(`the prompt ${raw}`);
  const isPath = namesFile(raw) || /^[^\s{]+\.(txt|md|j2|jsonl?|ya?ml|csv|[cm]?[jt]s|py)(:\w+)?$/.test(raw);
  const texts = isPath ? await textsIn(config, raw) : [raw];
  if (texts.some((one) => /^\s*(\[\s*\{\s*"|- )(role|content)"?\s*:/.test(one))) {
    throw new NotSupported("a prompt made of several messages");
  }
  const names = [id, label].flatMap((name) => name ?? []);
  const written = texts.filter((one) => one.trim());
  if (written.length === 0) throw new NotSupported("an empty prompt");
  return written.map((one) => ({ text: one, names }));
}

async function textsIn(config: TaskFile, name: string): Promise<string[]> {
  if (/\.(jsonl?|ya?ml|csv)$/i.test(name)) throw new NotSupported(`the prompt ${name}`);
  const matches = config.tree.matching(fileNamedBy(config, name)).map((path) => posix.relative(config.folder, path));
  const files = await Promise.all((matches.length > 0 ? matches : [name]).map((one) => openNamed(config, one, true)));
  // In any other file, such a line is part of the text.
  return files.flatMap(({ path, text }) => (path.endsWith(".txt") ? text.split(/^[ \t]*---[ \t]*$/m) : text));
}
