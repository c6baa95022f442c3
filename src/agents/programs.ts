import { type Files, isBinary, textOf } from "../files.ts";
import type { Library } from "../library/library.ts";
import { groupBy, unique } from "../lists.ts";
import type { TaskInput } from "./agent.ts";

const SOURCE_FILE = /\.(py|[cm]?js|ts|rb|pl|php|go|rs|java|cs|r)$/i;
/** A common program that the emulated shell lacks, where a command would start. */
const CALLS_PROGRAM =
  /(?:^[ \t]*(?:\$ )?|[`(|;&] ?|^#!.*[/ ])(?:python3?|pytest|uvx?|node|npx|npm|git|make|cargo|dotnet|perl|ruby|java|gcc|pandoc|soffice|libreoffice|pdftotext|unzip|sqlite3)(?: [\w."'$/{<-]|$)/m;

function holdsPrograms(files: Files = new Map()): boolean {
  if ([...files.keys()].some((path) => SOURCE_FILE.test(path))) return true;
  return [...files.values()].some((file) => !isBinary(file) && CALLS_PROGRAM.test(textOf(file)));
}

/** Whether a run is better off in the system sandbox, since a library or a task ships or calls real programs. */
export const needsPrograms = (
  libraries: readonly Library[],
  tasks: readonly (TaskInput & { answerKey?: Files; checks?: unknown })[],
): boolean =>
  libraries.some(({ files }) => holdsPrograms(files)) ||
  tasks.some(
    ({ prompt, setup = "", files, answerKey, checks = [] }) =>
      [prompt, setup, JSON.stringify(checks).replace(/"|\\n/g, "\n")].some((text) => CALLS_PROGRAM.test(text)) ||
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
  const [python, node] = [namesFor("python").map((name) => PACKAGES.get(name) ?? name), namesFor("node")];
  const commands = [
    python.length > 0 && `python3 -m venv $TOOLS && pip install ${python.join(" ")}`,
    node.length > 0 && `npm install --global ${node.join(" ")}`,
  ];
  return `setup: ${commands.filter(Boolean).join(" && ")}`;
}
