// What a Harbor task's Dockerfile asks for, as far as a workspace can stand in for the image.
import { posix } from "node:path";
import picomatch from "picomatch";
import { foldersAbove, joined } from "../../../paths.ts";
import { withoutInstalls } from "../../graders/reward.ts";

export interface DockerImage {
  workdir: string;
  copies: { from: string; to: string }[];
  /** What the build runs besides installing. */
  commands: string[];
  installs: boolean;
  /** The names of the build's variables, which a command would find empty here. */
  arguments: Set<string>;
  /** The first thing that only Docker can give. */
  needs?: string;
}

const SYSTEM_FOLDER = /^\/(bin|etc|lib|opt|sbin|usr|var)(\/|$)/;
/** Variables that only steer installers and interpreters. */
const IDLE_VARIABLE = /^(DEBIAN_FRONTEND|PATH|TZ|LANG|LC_ALL|PYTHON(UNBUFFERED|DONTWRITEBYTECODE)|(PIP|UV)_\w+)$/;
/** The image's own skills give way to the library under test. */
const SKILLS = /(^|\/)skills(\/|$)/;

export function readImage(dockerfile: string): DockerImage {
  const image: DockerImage = { workdir: "/", copies: [], commands: [], installs: false, arguments: new Set() };
  const lines = dockerfile
    .replace(/^[ \t]*#.*\n?/gm, "")
    .replace(/\\[ \t]*\n/g, " ")
    .split("\n");
  let stages = 0;
  for (const line of lines) {
    const [, word = "", rest = ""] = /^(\S+)\s*(.*)/s.exec(line.trim()) ?? [];
    const instruction = word.toUpperCase();
    if (instruction === "FROM" && ++stages > 1) image.needs ??= "a build in stages";
    image.needs ??= apply(image, instruction, rest);
  }
  return image;
}

/** Gives a test of whether a path of the build's folder is kept out of the image. The last rule that fits decides. */
export function readIgnored(dockerignore: string): (path: string) => boolean {
  const rules = dockerignore.split("\n").flatMap((line) => {
    const [, allows, glob] = /^(!?)\/*([^#].{0,4095})$/.exec(line.trim()) ?? [];
    return glob ? [{ allows, isMatch: picomatch(joined(glob), { dot: true }) }] : [];
  });
  return (path) => {
    const rule = rules.findLast(({ isMatch }) => [path, ...foldersAbove(path)].some((one) => isMatch(one)));
    return rule !== undefined && !rule.allows;
  };
}

/** Gives what the instruction needs Docker for, if anything. */
function apply(image: DockerImage, instruction: string, rest: string): string | undefined {
  if (rest.includes("<<")) return "a here-document";
  const variable = /^(WORKDIR|COPY)$/.test(instruction) && /\$\{?(\w+)/.exec(rest)?.[1];
  if (variable) return `the variable ${variable}`;
  switch (instruction) {
    case "WORKDIR":
      image.workdir = posix.resolve(image.workdir, rest.replaceAll('"', ""));
      return undefined;
    case "COPY":
      return copy(image, rest);
    case "RUN":
      return run(image, rest);
    case "ARG":
      image.arguments.add(rest.split("=", 1)[0] as string);
      return undefined;
    case "ENV": {
      const names = /^\w+=/.test(rest) ? rest.match(/(?<=^|\s)\w+(?==)/g) : rest.split(/\s/, 1);
      const needed = names?.find((name) => !IDLE_VARIABLE.test(name));
      return needed && `the variable ${needed}`;
    }
    default:
      return ["", "FROM", "CMD", "LABEL", "USER", "SHELL"].includes(instruction) ? undefined : instruction;
  }
}

function copy(image: DockerImage, rest: string): string | undefined {
  const words = [...rest.matchAll(/"([^"]*)"|[^\s",[\]]+/g)].map(([word, quoted]) => quoted ?? word);
  if (words.some((word) => word.startsWith("--from"))) return "files from another image";
  const sources = words.filter((word) => !word.startsWith("--"));
  const target = sources.pop() ?? ".";
  const to = posix.resolve(image.workdir, target);
  if (SKILLS.test(to)) return undefined;
  if (SYSTEM_FOLDER.test(to) && !`${to}/`.startsWith(`${image.workdir}/`)) return `files in ${to}`;
  const isFolder = /(^|\/)\.?$/.test(target) || to === image.workdir || sources.length > 1;
  image.copies.push(...sources.map((from) => ({ from, to: isFolder ? posix.join(to, "/") : to })));
  return undefined;
}

function run(image: DockerImage, rest: string): string | undefined {
  const written = rest.replace(/^(--\S+\s+)+/, "");
  const command = withoutInstalls(written);
  image.installs ||= command !== written;
  if (/\b(curl|wget|git clone)\b/.test(command)) return "a download";
  const variable =
    image.arguments.size > 0 && command.match(/(?<=\$\{?)\w+/g)?.find((name) => image.arguments.has(name));
  if (variable) return `the variable ${variable}`;
  const enter = image.workdir === "/" ? "" : `mkdir -p ${image.workdir} && cd ${image.workdir} && `;
  if (/\w/.test(command)) image.commands.push(enter + command);
  return undefined;
}
