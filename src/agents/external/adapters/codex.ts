import { posix } from "node:path";
import { stringify } from "smol-toml";
import { textFile, textOf } from "../../../files.ts";
import { staged } from "../../sandbox/sandbox.ts";
import { isAllowed } from "../../tool-names.ts";
import { linksFor } from "../staging.ts";
import { type AgentAdapter, type EpisodeSetup, PATIENCE_MILLISECONDS, PROGRAM, TODAY } from "./adapter.ts";

const TARGET = `${process.arch === "arm64" ? "aarch64" : "x86_64"}-unknown-linux-musl`;

const settingsFor = ({ model, url, task }: EpisodeSetup): object => ({
  model,
  model_provider: "proxy",
  developer_instructions: task.instructions,
  approval_policy: "never",
  // Ours is around it.
  sandbox_mode: "danger-full-access",
  web_search: "disabled",
  check_for_update_on_startup: false,
  analytics: { enabled: false },
  feedback: { enabled: false },
  // Left on, a provider other than OpenAI's own gets a listing of bare names.
  features: { omit_skill_descriptions: false, unbounded_connection_retries: false },
  model_providers: {
    proxy: {
      name: "proxy",
      base_url: `${url}/v1`,
      wire_api: "responses",
      request_max_retries: 0,
      stream_max_retries: 0,
      stream_idle_timeout_ms: PATIENCE_MILLISECONDS,
    },
  },
});

const maskContext = (text: string): string =>
  text.startsWith("<environment_context>")
    ? text.replace(/(?<=<current_date>)[\d-]+/, TODAY.iso).replace(/(?<=<timezone>)[\w/+-]+/, "Etc/UTC")
    : text;

/** A tool's result has these in its first lines, or as JSON where a script prints it. */
const maskResult = (text: string): string =>
  text
    .replace(/^Chunk ID: [\da-f]+/, "Chunk ID: 000000")
    .replace(/^((?:.*\n){0,2}?Wall time:? )[\d.e-]+(?= seconds)/, (_, start) => `${start}0`)
    .replace(
      /(chunk_id\\*": ?\\*")[\da-f]+(\\*",[\s\\n]*"wall_time_seconds\\*": ?)[\d.e-]+/g,
      (_, start, middle) => `${start}000000${middle}0`,
    )
    .replace(/^(\{"agent_id":"[\da-f-]{36}","nickname":")[^"]*/, "$1Helper");

export const codex: AgentAdapter = {
  title: "Codex",
  protocols: ["openai"],
  release: {
    version: "0.177.4",
    packages: (version, architecture) => ({ codex: `@openai/codex@${version}-linux-${architecture}` }),
  },
  megabytes: 200,
  reads: { kinds: ["skill", "instruction file"], keys: ["name", "description"] },
  turnFor: ({ component: { kind, name }, words }) => (kind === "skill" ? `$${name} ${words}` : undefined),
  home: (setup) => ({
    files: new Map([[".codex/config.toml", textFile(stringify(settingsFor(setup)))]]),
    links: linksFor(setup.library.skills, ".agents/skills"),
  }),
  invoke: ({ task }, { text, index }) => ({
    argv: [
      ...[`${PROGRAM}/codex/vendor/${TARGET}/bin/codex`, "exec", "--skip-git-repo-check"],
      ...(index > 0 ? ["resume", "--last", "-"] : ["-"]),
    ],
    input: text,
    env: {},
    // Codex loads a skill with its shell, so it keeps that.
    readOnly: !isAllowed("write_file", task.tools) && !isAllowed("bash", task.tools),
  }),
  unsteady: {
    mask: (text, role) => (role ? maskContext(text) : maskResult(text)),
    names: /(?<=^\{"agent_id":")[\da-f-]{36}(?=","nickname")/g,
  },
  announcement: ({ path }) => `<path>${staged(path)}</path>`,
  listing: {
    heading: "<skills_instructions>",
    optsOut({ folder }, { files }) {
      const policy = files.get(posix.join(folder, "agents/openai.yaml"));
      return policy !== undefined && /^\s*allow_implicit_invocation:\s*false/m.test(textOf(policy));
    },
  },
};
