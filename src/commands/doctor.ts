import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Agent, TaskInput } from "../agents/agent.ts";
import { openAgent } from "../agents/index.ts";
import { needsPrograms } from "../agents/programs.ts";
import { librarySource } from "../compare/load.ts";
import { projectAt } from "../compare/project.ts";
import { runsOf } from "../config/runs.ts";
import { CONFIG_FILE, type Config } from "../config/schema.ts";
import { InputError, Unmeasured } from "../errors.ts";
import { openWorkingTree } from "../git/revision.ts";
import { type Library, NO_SKILLS } from "../library/library.ts";
import { readLibrary } from "../library/read.ts";
import { unique } from "../lists.ts";
import { Budget } from "../models/budget.ts";
import { type CallContext, Gateway } from "../models/gateway.ts";
import type { ModelRequest } from "../models/model.ts";
import { priceOf } from "../models/prices.ts";
import { endpointOf } from "../models/providers/index.ts";
import type { Environment } from "../models/providers/provider.ts";
import { Tape } from "../models/tape.ts";
import { inert } from "../report/plain.ts";
import { prepareStateFolder } from "../state.ts";
import { clipped } from "../words.ts";
import { type CommonOptions, placeOf } from "./session.ts";

/** How one part of the set-up fared. Where it failed, `text` ends with the fix. */
export interface DoctorFinding {
  subject: string;
  ok: boolean;
  text: string;
}

export interface ExamineOptions {
  stateFolder: string;
  /** Gives keys and endpoints. By default, the process's own. */
  env?: Environment;
  /** These decide which sandbox a run gets. */
  library?: Library;
  tasks?: readonly TaskInput[];
}

const BAD_SET_UP = 2;
const NO_PATIENCE = { outage: 0, rate: 0 };
/** Enough for a local server to load its model. */
const MOST_CALL_SECONDS = 60;

/** With a tool, since some servers refuse any request that has one. */
const GREETING: ModelRequest = {
  system: "This is a test of the connection.",
  messages: [{ role: "user", text: "Reply with one word." }],
  tools: [{ name: "wait", description: "Not needed.", parameters: { type: "object", properties: {}, required: [] } }],
};

export async function doctor(options: CommonOptions): Promise<number> {
  const { root, configFile = CONFIG_FILE, stateFolder } = await placeOf(options);
  const revision = await openWorkingTree(root);
  const { project } = await projectAt(revision, configFile);
  const { library } = await readLibrary(revision, await librarySource({ revision, project }));
  const findings = await examine(project.config, { stateFolder, library, tasks: project.suite.tasks });
  console.log(renderFindings(findings));
  return findings.every(({ ok }) => ok) ? 0 : BAD_SET_UP;
}

export const renderFindings = (findings: readonly DoctorFinding[]): string =>
  findings
    .map(({ subject, ok, text }) => inert(`${ok ? "✓" : "✗"} ${subject}: ${text}`.replace(/\s+/g, " ")))
    .join("\n");

/** Calls each model once, with no retry and no replay, and starts each sandbox and agent. */
export async function examine(config: Config, options: ExamineOptions): Promise<DoctorFinding[]> {
  const { env = process.env } = options;
  prepareStateFolder(options.stateFolder);
  const folder = mkdtempSync(join(tmpdir(), "regression-tax-doctor-"));
  const tape = new Tape({ folder });
  const limits = { ...config.limits, callSeconds: Math.min(config.limits.callSeconds, MOST_CALL_SECONDS) };
  const gateway = new Gateway({ ...config, limits }, env, tape, NO_PATIENCE);
  const runs = runsOf(config);
  const agentModels = runs.map(({ model }) => model);
  try {
    const models = unique([...agentModels, config.judge ?? config.model]).map((name) => {
      const isAgents = agentModels.includes(name);
      return finding(`${isAgents ? "Model" : "Judge"} ${name}`, () => greet(name, { config, env, gateway, isAgents }));
    });
    const agents = runs.map((run) => examineAgent(run, gateway, options));
    const findings = (await Promise.all([...models, ...agents])).flat();
    // Runs that differ only in their model share a sandbox and an agent.
    return [...new Map(findings.map((one) => [JSON.stringify(one), one])).values()];
  } finally {
    gateway.close();
    tape.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Our own errors say how to mend them. Any other is a fault in this program. */
async function finding(subject: string, attempt: () => Promise<string>): Promise<DoctorFinding> {
  try {
    return { subject, ok: true, text: await attempt() };
  } catch (error) {
    if (error instanceof InputError || error instanceof Unmeasured) return { subject, ok: false, text: error.message };
    throw error;
  }
}

const callerFor = (config: Config): CallContext => ({ trial: 0, priority: 0, budget: new Budget(config.budget) });

async function greet(
  name: string,
  { config, env, gateway, isAgents }: { config: Config; env: Environment; gateway: Gateway; isAgents: boolean },
): Promise<string> {
  const model = gateway.model(name, callerFor(config), isAgents ? config : {});
  const reply = await model.complete(isAgents ? GREETING : { ...GREETING, tools: [] });
  if (reply.refused) throw new InputError(`It refused a harmless request. Check its filters. (${reply.refused})`);
  if (reply.outOfContext) throw new InputError("Its context has no room for a reply. Lower limits.outputTokens.");
  if (reply.cutOff) throw new InputError("Even a short reply was cut off. Raise limits.outputTokens.");
  if (!reply.text.trim() && reply.calls.length === 0) throw new InputError("Its reply was empty. Check the server.");
  const price = await priceOf(config, name, env);
  const cost = price
    ? `A million tokens cost $${price.input} in and $${price.output} out.`
    : 'No price is known; add one under "prices:" to see dollars.';
  const { variable } = endpointOf(name, env);
  const login = env[variable]?.trim() ? `, with ${variable}` : "";
  return `Answered${reply.model && ` as ${clipped(reply.model, 100)}`}${login}. ${cost}`;
}

async function examineAgent(config: Config, gateway: Gateway, options: ExamineOptions): Promise<DoctorFinding[]> {
  const { stateFolder, library = NO_SKILLS, tasks = [] } = options;
  const hasPrograms = needsPrograms([library], tasks);
  let agent: Agent | undefined;
  try {
    const sandbox = await finding("Sandbox", async () => {
      agent = await openAgent({ config, gateway, stateFolder, needsPrograms: hasPrograms });
      return runCommand(agent, library, hasPrograms);
    });
    const opened = agent;
    const subject = `Agent ${config.agent}`;
    if (!opened) return [{ ...sandbox, subject: `${subject} and its sandbox` }];
    return [sandbox, await finding(subject, () => start(opened, config))];
  } finally {
    await agent?.close();
  }
}

async function runCommand({ sandbox }: Agent, library: Library, hasPrograms: boolean): Promise<string> {
  const workspace = await sandbox.open(new Map(), library);
  const { exitCode, output } = await workspace.run("echo ready").finally(() => workspace.close());
  if (exitCode !== 0) throw new InputError(`It cannot run a command: ${clipped(output, 300)}`);
  const advice = " The library or its tasks call real programs, which need the system sandbox; see docs/agents.md.";
  return `The ${sandbox.kind} sandbox ran a command.${hasPrograms && sandbox.kind === "virtual" ? advice : ""}`;
}

/** The agent is stopped at its first call, whose long prompt would cost more than all the rest. */
async function start(agent: Agent, config: Config): Promise<string> {
  let hasCalled = false;
  const onMiss = (): void => {
    hasCalled = true;
  };
  const task = { prompt: "Reply with one word.", files: new Map() };
  await agent.run({ task, library: NO_SKILLS, caller: { ...callerFor(config), onMiss } }).catch((error: unknown) => {
    if (!hasCalled) throw error;
  });
  if (!hasCalled) throw new InputError("It ended without calling the model. Check agentCommand.");
  return "Started, and asked for its first reply.";
}
