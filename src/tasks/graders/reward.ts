import * as z from "zod";
import { quoted, WORKSPACE } from "../../agents/sandbox/sandbox.ts";
import { Unmeasured } from "../../errors.ts";
import { type Files, isBinary, type StoredFile, textFile, textOf } from "../../files.ts";
import { mean } from "../../lists.ts";
import { isWithin } from "../../paths.ts";
import { defineGrader, type Grade, type Grading } from "./grader.ts";
import { lastLine, refuseLackingModule, runOnWork, staged } from "./programs.ts";

const LOGS = staged("logs/verifier");
const OWN_PLACES = { "/tests": `${WORKSPACE}/${staged("tests")}`, "/logs": `${WORKSPACE}/${staged("logs")}` };
const CODE = /\.(sh|py|[cm]?[jt]s)$/;
const INSTALLER =
  /^\s*(sudo )?(apt(-get)? |(python3? -m |uv )?pip3? install|uv (init|add|venv) |npm (i|install) .*(-g|--global)\b|rm -rf \/var\/lib\/apt|curl .*\| *(ba)?sh\b|(source|\.) \S*\.local\/bin\/env)/;

const schema = z.object({
  reward: z.string().min(1).describe("A Harbor verifier, relative to the task file, that writes a reward from 0 to 1."),
  verifierFiles: z.array(z.string().min(1)).default([]).describe("Files that only the verifier gets."),
  places: z
    .record(z.string().min(2), z.string())
    .default({})
    .describe("The paths that replace those in the verifier's code."),
});

type RewardOptions = z.output<typeof schema>;

export type PathMoves = RewardOptions["places"];

/** The sandbox has no network, so what a script installs has to come from the config's `setup`. */
export const withoutInstalls = (script: string): string =>
  script
    .replace(/\\\n/g, " ")
    .split(/(&&|\|\||;|\n)/)
    .map((step) => (INSTALLER.test(step) ? " : " : step))
    .join("");

/** The text with each absolute path moved by the longest of `places` that holds it. */
export function relocated(text: string, places: PathMoves): string {
  const longestFirst = Object.keys(places).sort((a, b) => b.length - a.length);
  return text.replace(/(?<![\w./})~]|(?<!:)-)(?:\/[\w.-]*[\w-])+/g, (path) => {
    const from = longestFirst.find((folder) => isWithin(path, folder));
    return from ? places[from] + path.slice(from.length) : path;
  });
}

/** Verifiers install pytest as they go, and a plugin that writes a report which nothing here reads. */
function offline(script: string): string {
  return withoutInstalls(script)
    .replace(/\b(uvx|uv run)\s.{0,2000}?\spytest(?=\s+(?!-w\s|--with\s|pytest\s))|\buv run pytest/g, "pytest")
    .replace(/--ctrf[= ]\S+/g, "");
}

function verifierFiles(spec: RewardOptions, { task }: Grading): [string, StoredFile][] {
  return [spec.reward, ...spec.verifierFiles].map((name) => {
    const file = task.answerKey?.get(name) as StoredFile;
    if (isBinary(file) || !CODE.test(name)) return [name, file];
    const code = name.endsWith(".sh") ? offline(textOf(file)) : textOf(file);
    return [name, textFile(relocated(code, { ...spec.places, ...OWN_PLACES }), file.executable)];
  });
}

/** Harbor prefers the JSON file. Of several named rewards, the one called `reward`, or else their mean. */
function rewardIn(files: Files): number {
  const file = files.get(`${LOGS}/reward.json`) ?? files.get(`${LOGS}/reward.txt`);
  try {
    const text = file ? textOf(file).trim() : "";
    if (!text.startsWith("{")) return text ? Number(text) : Number.NaN;
    const named = z.record(z.string(), z.number()).parse(JSON.parse(text));
    return named.reward ?? (Object.keys(named).length > 0 ? mean(Object.values(named)) : Number.NaN);
  } catch {
    return Number.NaN;
  }
}

async function gradeReward(spec: RewardOptions, grading: Grading): Promise<Grade> {
  const name = `The verifier ${spec.reward}`;
  const command = `mkdir -p ${LOGS} && bash ${quoted(staged(spec.reward))}`;
  const { output, files } = await runOnWork({ name, command, own: verifierFiles(spec, grading) }, grading);
  const score = rewardIn(files);
  if (!(score >= 0 && score <= 1)) throw new Unmeasured(`${name} wrote no reward from 0 to 1: ${lastLine(output)}`);
  if (score < 1) refuseLackingModule(name, output, grading.task);
  return { score, note: lastLine(output) || undefined };
}

export const reward = defineGrader({
  kind: "reward",
  schema,
  label: (spec) => `${spec.reward} gives its reward`,
  needs: (spec) => [spec.reward, ...spec.verifierFiles],
  grade: (specs, grading) => Promise.all(specs.map((spec) => gradeReward(spec, grading))),
});
