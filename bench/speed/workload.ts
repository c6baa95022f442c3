import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { stringify } from "yaml";
import { range } from "../../src/lists.ts";

export const CONCURRENCY = 16;
export const MODEL = "simulated";

export interface Shape {
  skills: number;
  tasks: number;
  /** `asked` tasks are answered in one call. `worked` ones load a skill, read a table and run a command first. */
  kind: "asked" | "worked";
}

export interface Job {
  id: string;
  skill: string;
  prompt: string;
  /** The one input file of a `worked` task, which holds the answer. */
  table?: string;
  answer: number;
}

export interface Skill {
  name: string;
  description: string;
  body: string;
}

export const answerTo = (job: number): number => 100 + ((job * 37) % 900);

export const skillsOf = ({ skills }: Shape): Skill[] =>
  range(skills).map((index) => ({
    name: `ledger-${index}`,
    description: `Works out the totals of ledger ${index}. Use it when the user asks for a figure from that ledger's tables.`,
    body: range(30)
      .map(
        (step) => `${step + 1}. Compare column ${step} of ledger ${index} with the one before it, and note the change.`,
      )
      .join("\n"),
  }));

export const jobsOf = ({ skills, tasks, kind }: Shape): Job[] =>
  range(tasks).map((job) => ({
    id: `job-${job}`,
    skill: `ledger-${job % skills}`,
    prompt: `Job ${job}, ${kind}: what is the total of ledger-${job % skills}?`,
    table: kind === "worked" ? `tables/${job}.csv` : undefined,
    answer: answerTo(job),
  }));

export const skillFile = ({ name, description, body }: Skill): [string, string] => [
  `skills/${name}/SKILL.md`,
  `---\nname: ${name}\ndescription: ${description}\n---\n\n${body}\n`,
];

export const tableOf = ({ answer }: Job): string => `total\n${answer}\n`;

export function folderWith(files: Iterable<[string, string]>, root = mkdtempSync(join(tmpdir(), "work-"))): string {
  for (const [path, text] of files) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}

/** A repository with the tag `base`. Each of the other tags is one harmless commit on top of it. */
export function repositoryOf(shape: Shape): string {
  const [skills, jobs] = [skillsOf(shape), jobsOf(shape)];
  const tasks = jobs.map(({ id, skill, prompt, table, answer }) => ({
    id,
    skill,
    prompt,
    files: table && [table],
    expect: { number: answer },
  }));
  const config = {
    model: `openai-compatible/${MODEL}`,
    sample: "all",
    concurrency: CONCURRENCY,
    budget: { tokens: 1e10 },
    draftTasks: false,
  };
  const root = folderWith([
    ["regression-tax.yml", stringify(config)],
    ["evals/tasks.yml", stringify(tasks)],
    ...skills.map(skillFile),
    ...jobs.flatMap((job): [string, string][] => (job.table ? [[`evals/${job.table}`, tableOf(job)]] : [])),
  ]);
  const git = (...args: string[]): unknown =>
    execFileSync("git", ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", ...args], { cwd: root });
  function commit(tag: string, files: [string, string][]): void {
    folderWith(files, root);
    git("add", "-A");
    git("commit", "-qm", tag);
    git("tag", tag);
    git("checkout", "-q", "base");
  }
  git("init", "-q", "-b", "main");
  commit("base", []);
  const [first, last] = [skills[0] as Skill, skills.at(-1) as Skill];
  commit("earlier", [skillFile({ ...last, body: `${last.body}\n\nKeep it short.` })]);
  commit("body", [skillFile({ ...first, body: `${first.body}\n\nBe polite.` })]);
  commit("description", [skillFile({ ...first, description: first.description.replace("Works out", "Computes") })]);
  commit("outside", [["NOTES.txt", "Nothing to do with a skill.\n"]]);
  return root;
}
