import { isManualOnly } from "../../invocation.ts";
import { HOME, staged } from "../../sandbox/sandbox.ts";
import { toolsAllowed } from "../../tool-names.ts";
import {
  folderName,
  installedName,
  linksFor,
  manifestsWithMarketplaceEntries,
  pluginsByFolder,
  withOwnModelsReplaced,
} from "../staging.ts";
import { type AgentAdapter, NO_KEY, PATIENCE_MILLISECONDS, PROGRAM, SESSION, TODAY } from "./adapter.ts";

const SKILLS_FOLDER = ".claude/skills";

/** Newer models get the date in a system message, and older ones among the user's words. */
const DATE = {
  inMessage: /(?<=(?:^|has changed\. )Today's date is (?:now )?)\d{4}-\d\d-\d\d/gm,
  inReminder: /(?<=(?:<system-reminder>\n|# currentDate\n|has changed\. )Today's date is (?:now )?)\d{4}-\d\d-\d\d/g,
};

const TOOLS = {
  skill: ["Skill"],
  read_file: ["Read", "Glob", "Grep"],
  write_file: ["Write", "Edit"],
  bash: ["Bash"],
};

export const claudeCode: AgentAdapter = {
  title: "Claude Code",
  protocols: ["anthropic"],
  release: {
    version: "2.1.358",
    packages: (version, architecture) => ({ claude: `@anthropic-ai/claude-code-linux-${architecture}@${version}` }),
  },
  megabytes: 200,
  reads: {
    kinds: ["skill", "command", "subagent", "instruction file", "hook file", "MCP file", "settings", "manifest"],
    keys: [
      ...["name", "description", "when_to_use", "disable-model-invocation", "user-invocable", "paths", "arguments"],
      ...["context", "agent", "hooks", "tools", "disallowedTools", "skills"],
    ],
  },
  turnFor: ({ component, words }, library) =>
    `/${component.plugins.length > 0 ? installedName(component, library) : folderName(component)} ${words}`,
  libraryFiles: (library) =>
    new Map([
      ...manifestsWithMarketplaceEntries(library, [".claude-plugin/plugin.json"]),
      ...withOwnModelsReplaced(library, "model: inherit"),
    ]),
  home: ({ library }) => ({
    links: linksFor(
      library.skills.filter(({ plugins }) => plugins.length === 0),
      SKILLS_FOLDER,
    ),
  }),
  invoke: ({ config, task, library, model, url }, { text, index }) => ({
    argv: [
      ...[`${PROGRAM}/claude/claude`, "--print", "--model", model, "--permission-mode", "bypassPermissions"],
      // There is no network, and no subagent can be addressed once its id is masked.
      ...["--disallowedTools", "WebFetch,WebSearch,SendMessage"],
      ...[...pluginsByFolder(library).keys()].flatMap((folder) => ["--plugin-dir", staged(folder)]),
      ...(task.tools ? ["--tools", toolsAllowed(task.tools, TOOLS).join()] : []),
      ...(task.instructions ? [`--append-system-prompt=${task.instructions}`] : []),
      ...[index > 0 ? "--resume" : "--session-id", SESSION],
    ],
    input: text,
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: NO_KEY,
      // Subagents and skills may ask for a model by its family, and only one is allowed.
      ...Object.fromEntries(
        ["HAIKU", "SONNET", "OPUS", "FABLE"].map((name) => [`ANTHROPIC_DEFAULT_${name}_MODEL`, model]),
      ),
      CLAUDE_CODE_SUBAGENT_MODEL: model,
      CLAUDE_CODE_MAX_OUTPUT_TOKENS: `${config.limits.outputTokens}`,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      // When their results arrive is a matter of timing, which would reach the requests.
      CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
      // These clouds refuse a beta that they do not know.
      ...(/^(bedrock|vertex)\//.test(config.model) && { CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS: "1" }),
      CLAUDE_CODE_MAX_RETRIES: "0",
      API_TIMEOUT_MS: `${PATIENCE_MILLISECONDS}`,
      CLAUDE_STREAM_FIRST_BYTE_TIMEOUT_MS: `${PATIENCE_MILLISECONDS}`,
      CLAUDE_STREAM_IDLE_TIMEOUT_MS: `${PATIENCE_MILLISECONDS}`,
      BASH_DEFAULT_TIMEOUT_MS: `${PATIENCE_MILLISECONDS}`,
    },
  }),
  unsteady: {
    mask: (text, role) =>
      text
        .replace(role === "system" ? DATE.inMessage : DATE.inReminder, TODAY.iso)
        .replace(/(?<=Shell: bash\n(?: - )?OS Version: Linux) [\w.+~-]+/g, "")
        .replace(/agentId: a[\da-f]{16}(?: \(use SendMessage[^)]*\))?/g, "agentId: a0000000000000000")
        .replace(/duration_ms: \d+(?=<\/usage>)/g, "duration_ms: 0"),
    // Of the files that hold long outputs.
    names: new RegExp(`(?<=${SESSION}/tool-results/)\\w{9}(?=\\.txt)`, "g"),
  },
  announcement: (skill) =>
    `Base directory for this skill: ${skill.plugins.length > 0 ? staged(skill.folder) : `${HOME}/${SKILLS_FOLDER}/${folderName(skill)}`}\n`,
  listing: {
    heading: "The following skills are available",
    optsOut: (skill) => isManualOnly(skill) || Boolean(skill.fields.paths),
  },
};
