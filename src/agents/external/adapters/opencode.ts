import { Unmeasured } from "../../../errors.ts";
import { type StoredFile, textFile } from "../../../files.ts";
import type { Component } from "../../../library/component.ts";
import { parsed } from "../../../models/protocol.ts";
import type { ProtocolName } from "../../../models/providers/provider.ts";
import { clipped } from "../../../words.ts";
import { HOME, staged } from "../../sandbox/sandbox.ts";
import { isAllowed } from "../../tool-names.ts";
import { withOwnModelsReplaced } from "../staging.ts";
import { type AgentAdapter, type EpisodeSetup, NO_KEY, PATIENCE_MILLISECONDS, PROGRAM, TODAY } from "./adapter.ts";

const INSTRUCTIONS = "instructions.md";
const SHELL = ".config/opencode/bash";

/**
 * OpenCode stops reading when a command exits, so on a busy machine it loses the end of an output that came in several
 * pieces. This shell hands over a short output in one piece. Past 51,200 bytes OpenCode copies the output to a file,
 * so the shell waits for that, and sends the end, which the model is shown, as a piece of its own.
 */
const PATIENT_SHELL = `#!/bin/bash
output=$(mktemp -p ~/.cache)
/bin/bash "$@" >>"$output" 2>&1
status=$? size=$(wc -c <"$output")
send() { dd if="$output" bs=64K iflag=skip_bytes,count_bytes skip="$1" count=$(($2 - $1)) status=none; }
await() {
  for _ in {1..500}; do
    find ~/.local/share/opencode/tool-output -size +$(($1 - 4))c ! -type d -newer "$output" 2>/dev/null | grep -q . && break
    sleep 0.01
  done
}
if ((size <= 51200)); then send 0 "$size"; else
  middle=$((size > 111210 ? size - 60000 : size > 51210 ? 51210 : size))
  touch -d '-0.1 seconds' "$output"
  send 0 "$middle"; await "$middle"; send "$middle" "$size"; await "$size"
fi
rm -f "$output"
exit $status
`;

/** Clients that OpenCode has built in. */
const CLIENTS: Record<ProtocolName, string> = {
  anthropic: "@ai-sdk/anthropic",
  openai: "@ai-sdk/openai",
  "openai-compatible": "@ai-sdk/openai-compatible",
};

/** OpenCode's permissions, with our names for the tools that they cover. */
const PERMISSIONS = { read: "read_file", glob: "read_file", grep: "read_file", edit: "write_file", bash: "bash" };

interface Event {
  type?: string;
  part?: { text?: string };
  error?: { name?: string; data?: { message?: string } };
}

function settingsFor({ config, task, library, protocol, model, url }: EpisodeSetup): object {
  const granted = Object.entries(PERMISSIONS).filter(([, tool]) => isAllowed(tool, task.tools));
  const allowed = ["skill", "external_directory", ...granted.map(([name]) => name)];
  return {
    model: `proxy/${model}`,
    provider: {
      proxy: {
        npm: CLIENTS[protocol],
        options: { baseURL: `${url}/v1`, apiKey: NO_KEY, timeout: false, headerTimeout: false },
        // A context of 0 is an unknown one.
        models: { [model]: { limit: { context: 0, output: config.limits.outputTokens } } },
      },
    },
    skills: { paths: library.skills.map(({ folder }) => staged(folder)) },
    instructions: task.instructions ? [`${HOME}/${INSTRUCTIONS}`] : [],
    permission: {
      "*": task.tools ? "deny" : "allow",
      ...Object.fromEntries(allowed.map((name) => [name, "allow"])),
      webfetch: "deny",
      question: "deny",
    },
    shell: `${HOME}/${SHELL}`,
    snapshot: false,
    share: "disabled",
  };
}

const answersToName = ({ kind, path }: Component): boolean =>
  kind === "skill" || (kind === "command" && path.startsWith(".opencode/"));

export const opencode: AgentAdapter = {
  title: "OpenCode",
  protocols: Object.keys(CLIENTS) as ProtocolName[],
  release: {
    version: "1.19.5",
    packages: (version, architecture) => ({
      opencode: `opencode-linux-${architecture}@${version}`,
      // Its skill tool needs ripgrep, which it would download.
      ripgrep: `@vscode/ripgrep-linux-${architecture}@1.18.0`,
    }),
  },
  megabytes: 700,
  reads: { kinds: ["skill", "command", "subagent", "instruction file", "settings"], keys: ["name", "description"] },
  libraryFiles: (library) => new Map(withOwnModelsReplaced(library, "")),
  turnFor: ({ component, words }) => (answersToName(component) ? `/${component.name} ${words}` : undefined),
  home: (setup) => ({
    files: new Map<string, StoredFile>([
      [".config/opencode/opencode.json", textFile(JSON.stringify(settingsFor(setup)))],
      [SHELL, textFile(PATIENT_SHELL, true)],
      [INSTRUCTIONS, textFile(setup.task.instructions ?? "")],
    ]),
    links: new Map([[".cache/opencode/bin/rg", `${PROGRAM}/ripgrep/bin/rg`]]),
  }),
  invoke({ library, model }, { text, index }) {
    // Only its interactive prompt reads a leading /name. Here that takes a flag.
    const [typed = "", name] = /^\/(\S+)\s*/.exec(text) ?? [];
    const isCommand = library.components.some((one) => one.name === name && answersToName(one));
    return {
      argv: [
        ...[`${PROGRAM}/opencode/bin/opencode`, "run", "--pure", "--format", "json", "--title", "Task"],
        // A project's own settings may name another.
        `--model=proxy/${model}`,
        ...(isCommand ? [`--command=${name}`] : []),
        ...(index > 0 ? ["--continue"] : []),
      ],
      input: isCommand ? text.slice(typed.length) : text,
      env: {
        OPENCODE_DISABLE_AUTOUPDATE: "1",
        OPENCODE_DISABLE_MODELS_FETCH: "1",
        OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
        OPENCODE_EXPERIMENTAL_BASH_DEFAULT_TIMEOUT_MS: `${PATIENCE_MILLISECONDS}`,
      },
    };
  },
  answer(stdout) {
    const events = stdout.split("\n").map((line): Event => parsed(line));
    const { error } = events.find(({ type }) => type === "error") ?? {};
    if (error) throw new Unmeasured(`OpenCode failed: ${clipped(`${error.data?.message ?? error.name}`, 200)}`);
    const lastStep = events.slice(events.findLastIndex(({ type }) => type === "step_start") + 1);
    return lastStep.flatMap(({ type, part }) => (type === "text" ? [part?.text] : [])).join("\n");
  },
  unsteady: {
    mask: (text) =>
      text
        .replace(/(?<=Platform: linux\n {2}Today's date: )\w{3} \w{3} \d\d \d{4}/, TODAY.spelt)
        .replace(/(?<=<skill_files>\n)(?:<file>.*\n)+/g, (files) => files.split(/^/m).sort().join("")),
    // Of subagents, and of the files that hold long outputs.
    names: /(?<=^<task id="ses_|\/home\/agent\/\.local\/share\/opencode\/tool-output\/tool_)\w{26}/g,
  },
  announcement: ({ folder }) => `Base directory for this skill: ${staged(folder)}\n`,
  listing: { heading: "<available_skills>" },
};
