import { posix } from "node:path";
import { choicesOf } from "../config/runs.ts";
import { CONFIG_FILE, type Config } from "../config/schema.ts";
import { credentialsFor } from "../models/providers/index.ts";
import { gateOf } from "./gate.ts";

/** What `uses:` names. */
export const ACTION = "OWNER/regression-tax@v0";

/** What the job's token needs. */
export const PERMISSIONS = [
  "actions: read",
  "checks: write",
  "contents: read",
  "pull-requests: write",
  "statuses: write",
] as const;

export interface WorkflowSettings {
  config: Pick<Config, "agent" | "model" | "judge" | "also">;
  /** From the repository's root. */
  configFile?: string;
  /** The default branch. */
  branch?: string;
  /** Sign in with the job's OIDC token, where the provider allows it. */
  keyless?: boolean;
}

/** The workflow that users commit, and what is left for them to do. The Action fetches its commits, so it has no checkout. */
export function workflowFor(settings: WorkflowSettings): { text: string; steps: string[] } {
  const { config, configFile = CONFIG_FILE, branch = "main", keyless } = settings;
  const models = [...choicesOf(config).map(({ model }) => model), config.judge ?? config.model];
  const { secrets, variables, identityToken } = credentialsFor(models, { keyless });
  const inputs = [
    ...(posix.normalize(configFile) === CONFIG_FILE ? [] : [`config: ${scalar(configFile)}`]),
    `doctor: ${expression("github.event_name == 'workflow_dispatch'")}`,
  ];
  const env = [
    ...secrets.map((name) => `${name}: ${expression(`secrets.${name}`)}`),
    ...variables.map((name) => `${name}: ${expression(`vars.${name}`)}`),
  ];
  const text = `name: Skills
on:
  pull_request: { types: [opened, synchronize, reopened, edited] }
  issue_comment: { types: [created] }
  merge_group:
  push: { branches: [${scalar(branch)}] }
  workflow_dispatch:
concurrency:
  group: \${{ github.workflow }}-\${{ github.event.pull_request.number || github.run_id }}
  cancel-in-progress: \${{ github.event.action == 'synchronize' }}
jobs:
  gate:
    if: github.event_name != 'issue_comment' || startsWith(github.event.comment.body, '/regression-tax')
    runs-on: ubuntu-latest
    permissions:${identityToken ? ["", ...PERMISSIONS, "id-token: write"].join("\n      ") : ` { ${PERMISSIONS.join(", ")} }`}
    steps:
      - uses: ${ACTION}
${section("with", inputs)}${section("env", env)}`;
  const steps = [
    `In the workflow, replace OWNER in "uses: ${ACTION}" with the account that holds your copy of this project.`,
    ...secrets.map((name) => `Add the repository secret ${name}.`),
    ...variables.map((name) => `Add the repository variable ${name}.`),
    'Commit, then press "Run workflow" in the Actions tab. That checks the keys and the permissions.',
    `Require the commit status "${gateOf(configFile).context}" in the branch's ruleset.`,
  ];
  return { text, steps };
}

const expression = (source: string): string => `\${{ ${source} }}`;

/** Quoted unless YAML reads it as the same string without. */
const scalar = (value: string): string =>
  /^(?!(?:true|false|null)$)[a-z][\w/.-]*$/i.test(value) ? value : JSON.stringify(value);

const section = (key: string, lines: readonly string[]): string =>
  `        ${key}:\n${lines.map((line) => `          ${line}\n`).join("")}`;
