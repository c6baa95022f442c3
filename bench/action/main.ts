// Usage: tsx bench/action/main.ts [BUNDLE]
// The Action against the CLI on the same change, with a GitHub and a model that answer at once. The Action fetches its
// commits and runs its post step. There is no cache or artifact service, so their transfers are not counted.
import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { parse } from "yaml";
import { range } from "../../src/lists.ts";
import { columns } from "../../src/report/plain.ts";
import { writeFiles } from "../../src/report/write.ts";

const ROUNDS = 5;
const CASES = { "Outside the library": 0, "1 skill edited": 1, "200 skills edited": 200 };

const bundle = resolve(process.argv[2] ?? "dist");
const home = mkdtempSync(join(tmpdir(), "regression-tax-bench-"));
const root = join(home, "example/skills.git");
const git = (...args: string[]): string =>
  execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@example.com", ...args], { cwd: root })
    .toString()
    .trim();

function commit(skills: number, line: string): string {
  for (const index of range(skills)) {
    const text = `---\nname: s${index}\ndescription: Topic ${index}.\n---\n${line}\n`;
    writeFiles(join(root, `skills/s${index}`), { "SKILL.md": text });
  }
  git("add", "-A");
  git("commit", "--allow-empty", "-qm", line);
  return git("rev-parse", "HEAD");
}

const tasks = range(200).map(
  (index) => `- { id: t${index}, skill: s${index}, prompt: Q${index}, expect: { number: 1 } }`,
);
writeFiles(root, {
  "regression-tax.yml": "model: openai-compatible/m\ntasks: t.yml\ndraftTasks: false\n",
  "t.yml": tasks.join("\n"),
});
git("init", "-q");
const base = commit(200, "Before.");
const pull = { number: 1, state: "open", base: { ref: "main", repo: { id: 1 } }, head: { sha: "", repo: { id: 1 } } };

const server = createServer(({ method, url = "" }, response) => {
  const comparison = { base_commit: { sha: base }, ahead_by: 1, behind_by: 0 };
  const comment = { id: 1, user: { login: "github-actions[bot]" }, html_url: "", created_at: "" };
  const reply = { choices: [{ finish_reason: "stop", message: { content: "1" } }] };
  const isList = method === "GET" && url.includes("/comments");
  response.setHeader("content-type", "application/json");
  response.end(JSON.stringify(isList ? [] : { ...pull, ...comparison, ...comment, ...reply, artifacts: [] }));
});
await once(server.listen(0, "127.0.0.1"), "listening");
const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

const inputs = Object.entries<{ default?: string }>(parse(readFileSync("action.yml", "utf8")).inputs);
const env = {
  ...Object.fromEntries(inputs.map(([name, input]) => [`INPUT_${name.toUpperCase()}`, input.default])),
  PATH: process.env.PATH,
  OPENAI_BASE_URL: origin,
  GITHUB_API_URL: origin,
  GITHUB_SERVER_URL: `file://${home}`,
  GITHUB_REPOSITORY: "example/skills",
  GITHUB_REF: "refs/pull/1/merge",
  GITHUB_EVENT_NAME: "pull_request",
  GITHUB_EVENT_PATH: join(home, "event"),
  GITHUB_STEP_SUMMARY: join(home, "summary"),
  GITHUB_WORKSPACE: home,
  RUNNER_TEMP: home,
};

/** In seconds of CPU, git's included. Rejects unless the change passes. */
async function time([script = "", ...args]: string[], more = {}): Promise<number> {
  const timed = ["-c", 'TIMEFORMAT="%U %S"; time "$@"', "-", process.execPath, join(bundle, script), ...args];
  const { stderr } = await promisify(execFile)("bash", timed, { cwd: root, env: { ...env, ...more } });
  const [user, system] = stderr.trim().split(/\s/).slice(-2);
  return Number(user) + Number(system);
}

const rows = [["Change", "CLI, s", "Action, s", "Ratio"]];
for (const [name, skills] of Object.entries(CASES)) {
  git("checkout", "-q", base);
  pull.head.sha = commit(skills, "After.");
  writeFiles(home, { event: JSON.stringify({ pull_request: pull }), summary: "" });
  let [cli, action] = [Infinity, Infinity];
  for (const _ of range(ROUNDS)) {
    cli = Math.min(cli, await time(["cli.js", "check", "--base", base, "--head", pull.head.sha]));
    rmSync(join(root, ".regression-tax"), { recursive: true });
    action = Math.min(action, (await time(["action.js"])) + (await time(["post.js"], { STATE_unfinished: "null" })));
  }
  rows.push([name, cli.toFixed(2), action.toFixed(2), (action / cli).toFixed(2)]);
}
console.log(columns(rows));
server.close();
rmSync(home, { recursive: true });
