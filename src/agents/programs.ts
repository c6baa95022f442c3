import { type Files, isBinary, textOf } from "../files.ts";
import type { Library } from "../library/library.ts";
import { groupBy, unique } from "../lists.ts";
import type { TaskInput } from "./agent.ts";

const SOURCE_FILE = /\.(py|[cm]?js|ts|rb|pl|php|go|rs|java|cs|r)$/i;
/** A common program that the emulated shell lacks, or has only in part, where a command would start. */
const CALLS_PROGRAM =
  /(?:^[ \t]*(?:\$ )?|[(|;&] ?|^#!.*[/ ])(?:python3?|pytest|uvx?|node|npx|npm|git|make|cargo|dotnet|perl|ruby|java|gcc|pandoc|soffice|libreoffice|pdftotext|unzip|sqlite3)(?: [\w."'$/{<-]|$)/m;
const MARKDOWN_CODE = /```.*\n([\s\S]*?)```|`([^`\n]+ [^`\n]+)`/g;

/** Only code counts, since a line of prose may begin with "make sure". */
const showsProgram = (markdown: string): boolean =>
  [...markdown.matchAll(MARKDOWN_CODE)].some(([, block, span = ""]) => CALLS_PROGRAM.test(block ?? span));

function holdsPrograms(files: Files = new Map()): boolean {
  if ([...files.keys()].some((path) => SOURCE_FILE.test(path))) return true;
  return [...files].some(([path, file]) =>
    path.endsWith(".md")
      ? showsProgram(textOf(file))
      : (file.executable || path.endsWith(".sh")) && !isBinary(file) && CALLS_PROGRAM.test(textOf(file)),
  );
}

/** Whether a run is better off in the system sandbox, since a library or a task ships or calls real programs. */
export const needsPrograms = (
  libraries: readonly Library[],
  tasks: readonly (TaskInput & { answerKey?: Files; checks?: readonly { spec: unknown }[] })[],
): boolean =>
  libraries.some(({ files }) => holdsPrograms(files)) ||
  tasks.some(
    ({ prompt, setup = "", files, answerKey, checks = [] }) =>
      showsProgram(prompt) ||
      CALLS_PROGRAM.test(setup) ||
      checks.some(({ spec }) => CALLS_PROGRAM.test(`${(spec as { command?: string })?.command}`)) ||
      [...files.keys()].some((path) => SOURCE_FILE.test(path)) ||
      holdsPrograms(answerKey),
  );

/** Python packages that are imported by another name than they are installed by. */
const PACKAGES = new Map(
  Object.entries({
    PIL: "pillow",
    bs4: "beautifulsoup4",
    cv2: "opencv-python-headless",
    dateutil: "python-dateutil",
    docx: "python-docx",
    dotenv: "python-dotenv",
    fitz: "pymupdf",
    frontmatter: "python-frontmatter",
    jwt: "pyjwt",
    pptx: "python-pptx",
    skimage: "scikit-image",
    sklearn: "scikit-learn",
    yaml: "pyyaml",
  }),
);

/** The line for the config that would install a trace's `missingModules`. */
export function setupLineFor(modules: readonly string[]): string {
  const byLanguage = groupBy(unique(modules).sort(), (module) => module.split(":")[0]);
  const namesFor = (language: string): string[] =>
    (byLanguage.get(language) ?? []).map((module) => module.slice(language.length + 1));
  // The emulated Python lacks these parts of its own, and any `setup` brings a whole one.
  const packages = namesFor("python").filter((name) => !/^(_.*|pip|ensurepip|venv|ssl|sqlite3|ctypes)$/.test(name));
  const [python, node] = [packages.map((name) => PACKAGES.get(name) ?? name), namesFor("node")];
  const commands = [
    byLanguage.has("python") && "python3 -m venv $TOOLS",
    python.length > 0 && `pip install ${python.join(" ")}`,
    node.length > 0 && `npm install --global ${node.join(" ")}`,
  ];
  return `setup: ${commands.filter(Boolean).join(" && ")}`;
}
