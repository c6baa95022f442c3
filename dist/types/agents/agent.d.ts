import type { Files } from "../files.ts";
import type { Intervention } from "../harness/layers/context.ts";
import type { Harness } from "../harness/schema.ts";
import type { Library } from "../library/library.ts";
import type { CallContext, ModelConfig } from "../models/gateway.ts";
import type { Sandbox } from "./sandbox/sandbox.ts";
export type Step = {
    kind: "user" | "agent";
    text: string;
} | {
    kind: "call";
    tool: string;
    input: Record<string, unknown>;
    output: string;
};
/** What an agent did, in the same terms for every agent. */
export interface Trace {
    steps: Step[];
    /** The agent's last words, after its question where it was given a reply. */
    answer: string;
    /** In a chain, the answer to each step that the agent finished. */
    answers?: string[];
    /** Skills whose descriptions the agent left out of its listing or cut short. */
    crowdedOut?: string[];
    /** Names of the skills and commands whose bodies it took. */
    loaded: string[];
    /** The task's input files that it read. */
    sources: string[];
    /** Programs that it called and the sandbox does not have. */
    missingPrograms: string[];
    /** Modules that its scripts could not import, as `python:yaml` or `node:docx`. */
    missingModules?: string[];
    /** The library's files that reached the model whole, or that a program ran or worked with. */
    takenIn?: string[];
    /** The library's files that it tried and did not take in. A reason follows the path in a sentence. */
    refused?: {
        path: string;
        reason: string;
    }[];
    /** The agent's model calls, and their input and output tokens, whether paid for or replayed. */
    calls?: number;
    tokens?: number;
    /** The task's `untilLoad` ended it, so there is no answer. */
    stoppedAtLoad?: boolean;
    ending: "answered" | "out of steps" | "out of context" | "out of tokens" | "refused";
    /** The limit on a reply's tokens ended the answer. */
    cutOff?: boolean;
    /** What the harness did, each after so many steps. It is kept apart from them, so that no grader reads it. */
    interventions?: (Intervention & {
        after: number;
    })[];
    /** Equal for episodes in which the model saw and said the same. */
    fingerprint: string;
}
export interface AgentAttempt {
    trace: Trace;
    /** The workspace as the agent left it. */
    files: Files;
}
/** Words added by an experiment: to the task's prompt, or as a turn after the agent's answer. */
export interface Probe {
    form: "prompt" | "turn";
    text: string;
}
export interface AgentRequest<Task extends TaskInput = TaskInput> {
    task: Task;
    library: Library;
    harness?: Harness;
    caller: CallContext;
    probe?: Probe;
}
/** An agent that cannot finish for a reason outside the task throws `Unmeasured`. */
export interface Agent {
    /** How many episodes it is worth having under way at once. */
    episodesAtOnce: number;
    /** Where its commands run. A task's set-up and its grading script run there too, with the same programs. */
    sandbox: Sandbox;
    run(assignment: AgentRequest): Promise<AgentAttempt>;
    close(): Promise<void>;
}
/** What an agent may know of a task: neither its checks nor their answers. */
export interface TaskInput {
    prompt: string;
    /** By their paths in the workspace. */
    files: Files;
    /** What the user says, once, when the agent ends on a question. Absent: to go on. False: nothing. */
    reply?: string | false;
    /** The user's further turns, each said once the agent has answered, whatever it said. */
    followUps?: readonly string[];
    /** The tools that the agent gets besides `skill`, by any agent's names for them. Absent: all. */
    tools?: readonly string[];
    /** In place of the config's. */
    limits?: {
        steps?: number;
        commandSeconds?: number;
    };
    /** Added to the agent's system prompt. */
    instructions?: string;
    /** A shell script that prepares the workspace. */
    setup?: string;
    /** The skill, command or subagent with which the episode starts, as after `/name`. A library may lack it. */
    start?: string;
    /**
     * For a task that asks only what is loaded: the skills that its checks name, as patterns, with a list for "one of
     * these". The episode ends once all are loaded, or any skill if none is named, and otherwise at the first answer.
     */
    untilLoad?: readonly (string | readonly string[])[];
}
/** The part of the config that agents and sandboxes read. */
export interface AgentConfig extends ModelConfig {
    model: string;
    temperature?: number;
    agent: string;
    agentVersion?: string;
    agentCommand?: string;
    sandbox?: "virtual" | "system";
    setup?: string;
    sandboxMegabytes: number;
    listing: {
        retrieve?: number;
    };
    limits: ModelConfig["limits"] & {
        steps: number;
        commandSeconds: number;
    };
}
export declare const needsSystemSandbox: ({ agent, sandbox, setup }: AgentConfig) => boolean;
