// Scripts and data files that no longer parse or run.
import { type Files, isBinary, isLfsPointer, type StoredFile, textOf } from "../../files.ts";
import type { ParseFailure } from "../../library/front-matter.ts";
import { parseJson } from "../../library/json.ts";
import type { LintFinding } from "../rule.ts";

/** The place and cause of a text's first syntax error. */
export type SyntaxCheck = (text: string, path: string) => ParseFailure | undefined | Promise<ParseFailure | undefined>;

interface Language {
  name: string;
  extension: RegExp;
  /** The programs of a `#!` line. */
  program?: RegExp;
  load(): Promise<{ syntaxErrorIn: SyntaxCheck }>;
}

const jsonError: SyntaxCheck = (text) => {
  const json = parseJson(text);
  // Many tools take JSON with comments, or one value a line.
  const isDialect = /^\s*\/[/*]|\s\/\/ |^\{.*\}\n\{/m.test(text);
  return "reason" in json && !isDialect ? { ...json, reason: /\((.*)\)/s.exec(json.reason)?.[1] ?? "" } : undefined;
};

const LANGUAGES: Language[] = [
  {
    name: "Python",
    extension: /\.py$/,
    program: /\b(python3|python\b|uv run)/,
    load: () => import("../parsers/python.ts"),
  },
  {
    name: "a shell script",
    extension: /\.(ba)?sh$/,
    program: /\b(ba|da)?sh\b/,
    load: () => import("../parsers/shell.ts"),
  },
  {
    name: "JavaScript",
    extension: /\.[cm]?jsx?$/,
    program: /\bnode\b/,
    load: () => import("../parsers/javascript.ts"),
  },
  { name: "TypeScript", extension: /(?<!\.d)\.[cm]?tsx?$/, load: () => import("../parsers/javascript.ts") },
  { name: "JSON", extension: /\.json$/, load: async () => ({ syntaxErrorIn: jsonError }) },
];

/** Larger files are generated, and parsing them would take seconds. */
const MOST_BYTES = 500_000;

const firstLineOf = ({ bytes }: StoredFile): string =>
  Buffer.from(bytes.subarray(0, 200)).toString().split("\n")[0] ?? "";

function languageOf(path: string, file: StoredFile): Language | undefined {
  const line = firstLineOf(file);
  if (line.startsWith("#!") && !/\.[cm]?tsx?$/.test(path)) return LANGUAGES.find(({ program }) => program?.test(line));
  return LANGUAGES.find(({ extension }) => extension.test(path));
}

async function faultIn(path: string, file: StoredFile): Promise<Pick<LintFinding, "line" | "message"> | undefined> {
  const language = languageOf(path, file);
  if (!language || file.bytes.length > MOST_BYTES || isBinary(file) || isLfsPointer(file)) return undefined;
  const line = firstLineOf(file);
  const isRunAsItIs = language.name === "a shell script" || (file.executable && line.startsWith("#!"));
  if (isRunAsItIs && line.endsWith("\r")) {
    return { line: 1, message: "This script has Windows line ends, so it fails on Linux and macOS. Save it with LF." };
  }
  const error = await (await language.load()).syntaxErrorIn(textOf(file), path);
  return error && { line: error.line, message: `It does not parse as ${language.name}: ${error.reason}. Correct it.` };
}

/** A template has blanks to fill in, and a sample may be wrong on purpose. */
const MAY_BE_WRONG = /template|fixture|(^|\/)(assets|examples?|samples?|tests?)\//i;

/** Given each file as it was on base, only what the change broke is found. */
export async function brokenScripts(
  files: Files,
  onBase?: (path: string) => StoredFile | undefined,
): Promise<LintFinding[]> {
  const findings: LintFinding[] = [];
  for (const [path, file] of files) {
    const old = onBase?.(path);
    const finding = { file: path, rule: "script", level: "fault" } as const;
    if (old?.executable && !file.executable && firstLineOf(file).startsWith("#!")) {
      const message = `This script is no longer executable. Run "git update-index --chmod=+x" on it.`;
      findings.push({ ...finding, line: 1, message });
    }
    if (old ? Buffer.compare(old.bytes, file.bytes) === 0 : MAY_BE_WRONG.test(path.replace(/^.*skills\/[^/]+/, "")))
      continue;
    const fault = await faultIn(path, file);
    if (fault && !(old && (await faultIn(path, old)))) findings.push({ ...finding, ...fault });
  }
  return findings;
}
