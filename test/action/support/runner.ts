import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { parse } from "yaml";
import { reportSchema } from "../../../src/report/schema.ts";
import { BOT, REPOSITORY } from "./hub.ts";

export const METADATA = parse(readFileSync("action.yml", "utf8"));

export const permissionsIn = (example, job = "gate") =>
  parse(readFileSync(`examples/${example}.yml`, "utf8")).jobs[job].permissions;

/** Runs get no more than the workflow that users paste. */
export const PERMISSIONS = permissionsIn("gate");

/** GitHub gives a fork's own run a token that only reads, and no secret. */
function grantsFor(event, { permissions = PERMISSIONS, secrets }) {
  if (event.name !== "pull_request" || event.workflow_run.head_repository_id === REPOSITORY.id)
    return { permissions, secrets };
  return { permissions: Object.fromEntries(Object.keys(permissions).map((name) => [name, "read"])), secrets: {} };
}

const pairsIn = (file) =>
  [...readFileSync(file, "utf8").matchAll(/^(.+?)<<(.+)\n(.*)\n\2$/gm)].map(([, name, , value]) => [name, value]);

/**
 * Starts the built Action as a runner does, with an empty machine and nothing of this process's environment, and then
 * its post step. The job is cancelled when `cancel` resolves.
 */
export async function runAction(hub, event, options) {
  const { node, machine, inputs = {}, login = BOT, checkout, cancel } = options;
  const { permissions, secrets } = grantsFor(event, options);
  const [temp, workspace] = [join(machine, "temp"), join(machine, "workspace")];
  rmSync(machine, { recursive: true, force: true });
  for (const folder of [temp, workspace]) mkdirSync(folder, { recursive: true });
  checkout?.(workspace);
  const files = { EVENT_PATH: JSON.stringify(event.payload), OUTPUT: "", STATE: "", STEP_SUMMARY: "" };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(machine, name), content);

  const token = `job-token-${hub.nextId()}`;
  const claims = Buffer.from(JSON.stringify({ scp: `Actions.Results:${event.workflow_run.id}:${hub.nextId()}` }));
  const runtimeToken = `e30.${claims.toString("base64url")}.unsigned`;
  hub.tokens.set(token, { login, permissions }).set(runtimeToken, event);

  const defaults = Object.entries(METADATA.inputs).map(([name, input]) => [name, input.default ?? ""]);
  const given = Object.entries({ ...Object.fromEntries(defaults), "github-token": token, ...inputs });
  const env = {
    PATH: process.env.PATH,
    HOME: machine,
    ...secrets,
    ...Object.fromEntries(given.map(([name, value]) => [`INPUT_${name.toUpperCase()}`, String(value)])),
    ...Object.fromEntries(Object.keys(files).map((name) => [`GITHUB_${name}`, join(machine, name)])),
    GITHUB_ACTIONS: "true",
    GITHUB_EVENT_NAME: event.name,
    GITHUB_REF: event.ref,
    GITHUB_SHA: event.sha,
    GITHUB_RUN_ID: String(event.workflow_run.id),
    GITHUB_REPOSITORY: "example/skills",
    GITHUB_SERVER_URL: hub.serverUrl,
    GITHUB_API_URL: hub.origin + hub.apiPath,
    GITHUB_WORKSPACE: workspace,
    RUNNER_TEMP: temp,
    ACTIONS_RUNTIME_TOKEN: runtimeToken,
    ACTIONS_RESULTS_URL: hub.origin,
    ACTIONS_CACHE_SERVICE_V2: "true",
    ...(permissions["id-token"] === "write" && {
      ACTIONS_ID_TOKEN_REQUEST_URL: `${hub.origin}/identity?api-version=2.0`,
      ACTIONS_ID_TOKEN_REQUEST_TOKEN: runtimeToken,
    }),
  };
  async function step(script, state = {}, stop?) {
    const child = spawn(node, [resolve(".build", basename(script))], { cwd: workspace, env: { ...env, ...state } });
    stop?.then(() => child.kill("SIGINT"));
    const [out, err, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    return { status, log: out + err };
  }
  const main = await step(METADATA.runs.main, {}, cancel);
  const state = Object.fromEntries(pairsIn(join(machine, "STATE")).map(([name, value]) => [`STATE_${name}`, value]));
  const post = await step(METADATA.runs.post, state);
  const log = main.log + post.log;

  const outputs = Object.fromEntries(pairsIn(join(machine, "OUTPUT")));
  const reportFile = join(outputs["report-dir"] || machine, "report.json");
  return {
    status: post.status || main.status,
    token,
    workspace,
    outputs,
    log,
    warnings: log.match(/^::warning::.*/gm) ?? [],
    summary: readFileSync(join(machine, "STEP_SUMMARY"), "utf8"),
    report: existsSync(reportFile) ? reportSchema.parse(JSON.parse(readFileSync(reportFile, "utf8"))) : undefined,
    requests: hub.requests.filter((request) => request.token === token),
  };
}
