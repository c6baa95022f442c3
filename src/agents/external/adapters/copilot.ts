import { textFile } from "../../../files.ts";
import { parsed } from "../../../models/protocol.ts";
import { isManualOnly } from "../../invocation.ts";
import { staged } from "../../sandbox/sandbox.ts";
import { toolsAllowed } from "../../tool-names.ts";
import {
  linksFor,
  manifestsWithMarketplaceEntries,
  pluginsByFolder,
  withBodyInline,
  withOwnModelsReplaced,
} from "../staging.ts";
import { type AgentAdapter, NO_KEY, PROGRAM, SESSION, TODAY, UNPACKED } from "./adapter.ts";

const COPILOT = `${PROGRAM}/copilot/copilot`;
const ENV = { COPILOT_PKG_CACHE_HOME: UNPACKED, COPILOT_OFFLINE: "true", COPILOT_AUTO_UPDATE: "false" };
const MANIFESTS = ["plugin.json", ".plugin/plugin.json", ".github/plugin/plugin.json", ".claude-plugin/plugin.json"];

const TOOLS = {
  skill: ["skill"],
  read_file: ["view", "grep", "rg", "glob"],
  write_file: ["create", "edit", "apply_patch"],
  bash: ["bash", "read_bash", "stop_bash", "list_bash"],
};

interface Event {
  type?: string;
  data?: { content?: string; message?: string };
}

export const copilot: AgentAdapter = {
  title: "Copilot CLI",
  protocols: ["anthropic", "openai", "openai-compatible"],
  release: {
    version: "1.0.102",
    packages: (version, architecture) => ({ copilot: `@github/copilot-linux-${architecture}@${version}` }),
    unpack: { argv: [COPILOT, "--version"], env: ENV },
  },
  megabytes: 400,
  reads: {
    kinds: ["skill", "command", "subagent", "instruction file", "hook file", "MCP file", "manifest"],
    keys: ["name", "description", "disable-model-invocation", "tools"],
  },
  // Only its interactive prompt reads a leading /name.
  turnFor: withBodyInline,
  libraryFiles: (library) =>
    new Map([...manifestsWithMarketplaceEntries(library, MANIFESTS), ...withOwnModelsReplaced(library, "")]),
  home: ({ task: { instructions }, library }) => ({
    files: new Map(instructions ? [[".copilot/copilot-instructions.md", textFile(instructions)]] : []),
    links: linksFor(
      library.skills.filter(({ plugins }) => plugins.length === 0),
      ".copilot/skills",
    ),
  }),
  invoke: ({ config, task, library, protocol, model, url }, { text }) => ({
    argv: [
      // The same id continues the conversation.
      ...[COPILOT, "--output-format=json", "--allow-all", "--no-ask-user", `--session-id=${SESSION}`],
      ...[...pluginsByFolder(library).keys()].map((folder) => `--plugin-dir=${staged(folder)}`),
      ...(task.tools ? ["--available-tools", ...toolsAllowed(task.tools, TOOLS)] : []),
    ],
    input: text,
    env: {
      ...ENV,
      // It then trusts the workspace, and so takes a project's hooks and MCP servers.
      COPILOT_ALLOW_ALL: "true",
      COPILOT_MODEL: model,
      COPILOT_PROVIDER_TYPE: protocol === "anthropic" ? "anthropic" : "openai",
      COPILOT_PROVIDER_WIRE_API: protocol === "openai" ? "responses" : "completions",
      COPILOT_PROVIDER_BASE_URL: protocol === "anthropic" ? url : `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: NO_KEY,
      // To Anthropic it sends a limit of its own, and stops if that is over this one.
      ...(protocol !== "anthropic" && { COPILOT_PROVIDER_MAX_OUTPUT_TOKENS: `${config.limits.outputTokens}` }),
    },
  }),
  answer(stdout) {
    const events = stdout.split("\n").map((line): Event => parsed(line));
    const { data } = events.findLast(({ type }) => type === "assistant.message" || type === "session.error") ?? {};
    return data?.content ?? data?.message ?? "";
  },
  unsteady: {
    mask: (text) =>
      text
        .replace(/(?<=^<current_datetime>)[\d:.T+-]+(?=<\/current_datetime>)/gm, `${TODAY.iso}T12:00:00.000+00:00`)
        .replace(/(?<=Related files \(use view tool to read\):\n)(?: {2}- .*\n)+/g, (files) =>
          files.split(/^/m).sort().join(""),
        ),
    // Of the files that hold long outputs.
    names: /(?<=\/tmp\/)\d{13}-copilot-tool-output-\d+-[\da-f-]{36}(?=\.txt)/g,
  },
  announcement: ({ name }) => `<skill-context name="${name}">`,
  listing: { heading: "<available_skills>", optsOut: isManualOnly },
};
