import { textFile } from "../../../files.ts";
import { PROTOCOLS } from "../../../models/providers/index.ts";
import type { ProtocolName } from "../../../models/providers/provider.ts";
import { HOME, staged } from "../../sandbox/sandbox.ts";
import { withBodyInline } from "../staging.ts";
import { type AgentAdapter, NO_KEY } from "./adapter.ts";

const BRIEF = "episode.json";

/** Any program that keeps to the contract in docs/agents.md. */
export const command: AgentAdapter = {
  title: "The agent's command",
  protocols: Object.keys(PROTOCOLS) as ProtocolName[],
  megabytes: 500,
  reads: { kinds: ["skill", "command", "instruction file"], keys: ["name", "description"] },
  turnFor: withBodyInline,
  home({ task: { instructions, tools }, library, protocol, model }) {
    const skills = library.skills.map(({ name, description, path }) => ({ name, description, path: staged(path) }));
    return {
      files: new Map([[BRIEF, textFile(JSON.stringify({ provider: protocol, model, skills, instructions, tools }))]]),
    };
  },
  invoke: ({ config, url }, { text, index }) => ({
    argv: ["bash", "-c", config.agentCommand ?? ""],
    input: text,
    env: {
      REGRESSION_TAX_EPISODE: `${HOME}/${BRIEF}`,
      REGRESSION_TAX_TURN: `${index}`,
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: NO_KEY,
      OPENAI_BASE_URL: `${url}/v1`,
      OPENAI_API_KEY: NO_KEY,
    },
  }),
};
