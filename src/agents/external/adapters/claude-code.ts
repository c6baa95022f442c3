import { posix } from "node:path";
import { type StoredFile, textFile, textOf } from "../../../files.ts";
import type { Library } from "../../../library/library.ts";
import type { Skill } from "../../../library/skill.ts";
import { groupBy, unique } from "../../../lists.ts";
import { parsed } from "../../proxy/wires/wire.ts";
import { HOME, staged } from "../../sandbox/sandbox.ts";
import { type ToolName, toolName } from "../../tool-names.ts";
import { folderName, linksFor } from "../links.ts";
import { type Adapter, NO_KEY, PATIENCE_MILLISECONDS, PROGRAM, TODAY } from "./adapter.ts";

const SHELF = ".claude/skills";
/** Fixed, since it is part of the paths at which long outputs are kept. */
const SESSION = "00000000-0000-4000-8000-000000000000";

/** Newer models get the date in a system message, and older ones among the user's words. */
const DATE = {
  inMessage: /(?<=(?:^|has changed\. )Today's date is (?:now )?)\d{4}-\d\d-\d\d/gm,
  inReminder: /(?<=(?:<system-reminder>\n|# currentDate\n|has changed\. )Today's date is (?:now )?)\d{4}-\d\d-\d\d/g,
};

const TOOLS: Record<ToolName, string[]> = {
  skill: ["Skill"],
  read_file: ["Read", "Glob", "Grep"],
  write_file: ["Write", "Edit"],
  bash: ["Bash"],
};

/** A name that is not one of ours may be one of Claude Code's own, such as `Agent`. */
const toolsFor = (allowed: readonly string[]): string[] =>
  unique(["skill", ...allowed].flatMap((name) => TOOLS[toolName(name) as ToolName] ?? name.replace(/\(.*/s, "")));

/** The skills of each plugin, by its folder. */
const pluginsOf = ({ skills }: Library): Map<string, Skill[]> =>
  groupBy(
    skills.filter(({ plugins }) => plugins.length > 0),
    ({ plugins }) => plugins[0]?.folder ?? ".",
  );

/** A plugin may have had its name and its skills from a marketplace, so each gets a manifest that says both. */
function manifestFor(library: Library, folder: string, skills: readonly Skill[]): [string, StoredFile] {
  const path = posix.join(folder, ".claude-plugin/plugin.json");
  const own = library.files.get(path);
  const manifest = {
    ...(own && parsed(textOf(own))),
    name: skills[0]?.plugins[0]?.name,
    skills: skills.map((skill) => `./${posix.relative(folder, skill.folder)}`),
  };
  return [path, textFile(JSON.stringify(manifest))];
}

/** Only the configured model may be called, and no setting overrides a full id in the front matter. */
function withoutOwnModels({ files, skills }: Library): [string, StoredFile][] {
  const helpers = [...files.keys()].filter((path) => /(^|\/)(agents|commands)\/.*\.md$/.test(path));
  return [...skills.map(({ path }) => path), ...helpers].flatMap((path) => {
    const text = textOf(files.get(path) as StoredFile);
    const edited = text.replace(/^(\s*---\s*\n(?:(?!---).*\n)*?model:).*claude-.*/, "$1 inherit");
    return edited === text ? [] : [[path, textFile(edited)]];
  });
}

export const claudeCode: Adapter = {
  title: "Claude Code",
  providers: ["anthropic"],
  release: {
    version: "2.1.358",
    packages: (version, architecture) => ({ claude: `@anthropic-ai/claude-code-linux-${architecture}@${version}` }),
  },
  megabytes: 200,
  mention: (skill) => `/${skill.plugins[0] ? `${skill.plugins[0].name}:${skill.name}` : folderName(skill)}`,
  libraryFiles: (library) =>
    new Map([
      ...[...pluginsOf(library)].map(([folder, skills]) => manifestFor(library, folder, skills)),
      ...withoutOwnModels(library),
    ]),
  home: ({ library }) => ({
    links: linksFor(
      library.skills.filter(({ plugins }) => plugins.length === 0),
      SHELF,
    ),
  }),
  invoke: ({ config, task, library, model, url }, { text, index }) => ({
    argv: [
      ...[`${PROGRAM}/claude/claude`, "--print", "--model", model, "--permission-mode", "bypassPermissions"],
      // There is no network, and no subagent can be addressed once its id is masked.
      ...["--disallowedTools", "WebFetch,WebSearch,SendMessage"],
      ...[...pluginsOf(library).keys()].flatMap((folder) => ["--plugin-dir", staged(folder)]),
      ...(task.tools ? ["--tools", toolsFor(task.tools).join()] : []),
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
    `Base directory for this skill: ${skill.plugins.length > 0 ? staged(skill.folder) : `${HOME}/${SHELF}/${folderName(skill)}`}\n`,
  listing: {
    heading: "The following skills are available",
    optsOut: ({ fields }) => String(fields["disable-model-invocation"]) === "true" || Boolean(fields.paths),
  },
};
