// Times an episode against the agent's bare program doing the same conversation, in alternating pairs.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { markdownTable } from "markdown-table";
import { type AgentAdapter, type NpmRelease, PROGRAM } from "../../src/agents/external/adapters/adapter.ts";
import { ADAPTERS, type AdapterName } from "../../src/agents/external/adapters/index.ts";
import { installRelease } from "../../src/agents/external/install.ts";
import { openAgent } from "../../src/agents/index.ts";
import { LIBRARY } from "../../src/agents/sandbox/sandbox.ts";
import { writeFiles } from "../../src/agents/sandbox/system/disk.ts";
import { type Config, configSchema } from "../../src/config/schema.ts";
import { textFile, textOf } from "../../src/files.ts";
import { assembleLibrary } from "../../src/library/library.ts";
import { range, sortBy } from "../../src/lists.ts";
import { Budget } from "../../src/models/budget.ts";
import { Gateway } from "../../src/models/gateway.ts";
import { splitModel } from "../../src/models/providers/index.ts";
import { Tape } from "../../src/models/tape.ts";
import type { Task } from "../../src/tasks/task.ts";
import { figure } from "../../src/words.ts";

interface ScriptedModel {
  env: Record<string, string>;
  close(): void;
}

// By address, since the tests' own code is not type-checked.
const { streamingModel } = (await import(
  new URL("../../test/agents/proxy/streaming-model.ts", import.meta.url).href
)) as {
  streamingModel(script: (view: { outputs: string[] }) => object): Promise<ScriptedModel>;
};

const [root = "", pairs = "40", ...chosen] = process.argv.slice(2);

const CASES: [AdapterName, string, object][] = [
  ["claude-code", "anthropic/claude-sonnet-4-6", { name: "Skill", input: { skill: "s0" } }],
  ["codex", "openai/gpt-5.5", { name: "exec_command", input: { cmd: "cat ~/.agents/skills/s0/SKILL.md" } }],
  ["opencode", "openai-compatible/scripted", { name: "skill", input: { name: "s0" } }],
];

const skill = (index: number): string => `---\nname: s${index}\ndescription: Does job ${index}.\n---\nBe brief.\n`;
const library = assembleLibrary(new Map(range(20).map((index) => [`s${index}/SKILL.md`, textFile(skill(index))])));
const task: Task = {
  id: "job",
  prompt: "Do job 0.",
  files: new Map(),
  checks: [],
  critical: false,
  source: { file: "", line: 1 },
};

/** The program with the same settings and a fresh home, but no sandbox and no proxy. Staging it is not timed. */
async function timeBare(adapter: AgentAdapter, config: Config, program: string, url: string): Promise<number> {
  const folder = mkdtempSync(join(root, "bare-"));
  const [home, cwd] = [join(folder, "home"), join(folder, "workspace")];
  const onHost = (words: string): string =>
    words.replaceAll(PROGRAM, program).replaceAll(LIBRARY, join(root, "library"));
  const setting = { config, task, library, ...splitModel(config.model), url };
  const { files = new Map(), links = new Map() } = adapter.home(setting);
  writeFiles(
    home,
    new Map([...files].map(([path, file]) => [path, textFile(onHost(textOf(file)))])),
    new Map([...links].map(([path, target]) => [path, onHost(target)])),
  );
  writeFiles(cwd, new Map());
  const { argv, env, input } = adapter.invoke(setting, { text: task.prompt, index: 0 });
  const [command = "", ...args] = argv.map(onHost);
  const started = performance.now();
  const child = spawn(command, args, { cwd, env: { ...env, HOME: home, TMPDIR: tmpdir(), PATH: "/usr/bin:/bin" } });
  child.stdin.end(input);
  const [output, errors] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  if (!output.includes("Done.")) throw new Error(`${adapter.title} failed: ${output}${errors}`);
  return performance.now() - started;
}

const quantile = (values: number[], share: number): string =>
  figure(Math.round(sortBy(values, Number)[Math.floor(share * values.length)] ?? 0));

async function measure(name: AdapterName, modelName: string, call: object): Promise<string[]> {
  const adapter = ADAPTERS[name];
  const config = configSchema.parse({ agent: name, model: modelName });
  const model = await streamingModel(({ outputs }) => (outputs.length > 0 ? { text: "Done." } : { call }));
  const program = await installRelease(adapter.release as NpmRelease, process.env);
  const stateFolder = join(root, name, "state");
  const tape = new Tape({ folder: stateFolder });
  const agent = await openAgent({ config, gateway: new Gateway(config, model.env, tape), stateFolder });
  const bare = (): Promise<number> => timeBare(adapter, config, program, model.env.ANTHROPIC_BASE_URL as string);
  async function ours(trial: number): Promise<number> {
    const started = performance.now();
    const { trace } = await agent.run({
      task,
      library,
      caller: { trial, priority: 0, budget: new Budget(config.budget) },
    });
    if (trace.loaded.length !== 1) throw new Error(`${adapter.title} loaded no skill.`);
    return performance.now() - started;
  }
  const times: { bare: number; ours: number }[] = [];
  for (const trial of range(Number(pairs) + 1)) {
    times.push(
      trial % 2 ? { bare: await bare(), ours: await ours(trial) } : { ours: await ours(trial), bare: await bare() },
    );
  }
  await agent.close();
  tape.close();
  model.close();
  // The first pair pays for what a run does once.
  const rest = times.slice(1);
  const extra = rest.map((pair) => pair.ours - pair.bare);
  const medians = (["bare", "ours"] as const).map((side) =>
    quantile(
      rest.map((pair) => pair[side]),
      0.5,
    ),
  );
  return [
    adapter.title,
    pairs,
    ...medians,
    quantile(extra, 0.5),
    `${quantile(extra, 0.25)} to ${quantile(extra, 0.75)}`,
  ];
}

writeFiles(join(root, "library"), library.files);
const rows = [["Agent", "Pairs", "Bare (ms)", "Episode (ms)", "Overhead (ms)", "Its quartiles"]];
for (const [name, model, call] of CASES) {
  if (chosen.length === 0 || chosen.includes(name)) rows.push(await measure(name, model, call));
}
console.log(markdownTable(rows));
console.log(`${cpus().length} × ${cpus()[0]?.model}, load ${figure(loadavg()[0] ?? 0)}, Node ${process.version}`);
