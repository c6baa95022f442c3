import type { Files } from "../../../files.ts";
import type { Library } from "../../../library/library.ts";
import type { Skill } from "../../../library/skill.ts";
import type { ProtocolName } from "../../../models/providers/provider.ts";
import type { AgentConfig, TaskInput } from "../../agent.ts";
import type { ComponentInvocation } from "../../invocation.ts";
import type { UnstableText } from "../../proxy/normalizer.ts";
import type { AgentReads } from "../../reads.ts";
import type { SymbolicLinks } from "../../sandbox/system/disk.ts";

/** Where the agent's own packages are in the sandbox. */
export const PROGRAM = "/opt/agent";

/** Where a program that unpacks itself has done so. */
export const UNPACKED = "/opt/unpacked";

/** Agents insist on a key. This one opens nothing. */
export const NO_KEY = "held-by-the-proxy";

/** Fixed, since it is part of paths that the model is told. */
export const SESSION = "00000000-0000-4000-8000-000000000000";

/** The date that every agent tells its model, so that a tape outlasts the day. */
export const TODAY = { iso: "2027-01-01", spelt: "Fri Jan 01 2027" };

/** For an agent's own time limits. Ours come first, and make an episode unmeasured where theirs would fail it. */
export const PATIENCE_MILLISECONDS = 1_800_000;

/** A release in its maker's npm package. */
export interface NpmRelease {
  version: string;
  /** What it needs on Linux, as `name@version`, by the folder that each gets under `PROGRAM`. */
  packages(version: string, architecture: "x64" | "arm64"): Record<string, string>;
  /** For a program that would unpack itself in every fresh home: a call that has it do so into `UNPACKED`. */
  unpack?: Pick<ProgramCall, "argv" | "env">;
}

export interface EpisodeSetup {
  config: AgentConfig;
  task: TaskInput;
  library: Library;
  protocol: ProtocolName;
  /** The name that the provider knows. */
  model: string;
  /** Of the proxy, with no path. */
  url: string;
}

export interface AgentTurn {
  text: string;
  /** From 0. Later turns continue the conversation, which the agent keeps in its home folder. */
  index: number;
}

export interface ProgramCall {
  argv: string[];
  env: Record<string, string>;
  input: string;
  /** For an agent whose means of writing cannot be taken away. */
  readOnly?: boolean;
}

/** What is particular to one agent. Its steps are read from its model calls, in the same way for all. */
export interface AgentAdapter {
  title: string;
  protocols: readonly ProtocolName[];
  release?: NpmRelease;
  /** About how much memory one run of the program takes. */
  megabytes: number;
  /** The user's turn that has the agent load a skill or command. Undefined for one that it does not have. */
  turnFor(invocation: ComponentInvocation, library: Library): string | undefined;
  reads: AgentReads;
  /** Files to add to the library, or to replace in it. */
  libraryFiles?(library: Library): Files;
  /** What the home folder starts with, by paths inside it. */
  home(setup: EpisodeSetup): { files?: Files; links?: SymbolicLinks };
  invoke(setup: EpisodeSetup, turn: AgentTurn): ProgramCall;
  /** The final answer in the program's output. Throws `Unmeasured` where that reports a failure. By default, all of it. */
  answer?(stdout: string): string;
  unsteady?: UnstableText;
  /** The words that come with the skill's body when the agent itself loads it. */
  announcement?(skill: Skill): string;
  listing?: {
    /** Words that only a request with the listing has. */
    heading: string;
    /** Whether the skill asks to be left out. */
    optsOut?(skill: Skill, library: Library): boolean;
  };
}
