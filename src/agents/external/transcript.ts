import { digest } from "../../digest.ts";
import type { Files } from "../../files.ts";
import { isRecord } from "../../input/values.ts";
import type { Component } from "../../library/component.ts";
import { instructionsOf } from "../../library/kinds/instructions.ts";
import { type Library, ofKind } from "../../library/library.ts";
import { resolvedBody } from "../../library/placeholders.ts";
import type { Skill } from "../../library/skill.ts";
import { skillFileIn } from "../../library/skill-file.ts";
import { argumentsOf, type Reply } from "../../models/model.ts";
import { type JsonBody, type RelayRules, textIn } from "../../models/protocol.ts";
import { PROTOCOLS } from "../../models/providers/index.ts";
import type { Step, TaskInput, Trace } from "../agent.ts";
import type { TurnResult } from "../dialogue.ts";
import { componentNamed } from "../invocation.ts";
import { loadedByCommand, observe, refusalStep, tokensOf } from "../observations.ts";
import { LIBRARY } from "../sandbox/sandbox.ts";
import { unescaped } from "../shell-commands.ts";
import { filesTakenIn } from "../taken-in.ts";
import { type ToolCallStep, toolName } from "../tool-names.ts";
import type { AgentAdapter, EpisodeSetup } from "./adapters/adapter.ts";
import { folderName } from "./staging.ts";

/** The library's files as the agent has them, and those of them that lie in its workspace too. */
interface StagedFiles {
  files: Files;
  projectFiles: Files;
}

/** An episode as its model calls show it. The agent's own account is not needed, and its subagents are included. */
export class Transcript {
  readonly steps: Step[] = [];
  readonly #adapter: AgentAdapter;
  readonly #task: TaskInput;
  readonly #library: Library;
  readonly #staged: StagedFiles;
  readonly #rules: RelayRules;
  readonly #unanswered = new Map<unknown, ToolCallStep>();
  readonly #loaded = new Set<Component>();
  /** The files whose text the agent gave the model by itself. */
  readonly #given = new Set<string>();
  /** The texts that it may give so, and has not yet. */
  readonly #unseen: Map<string, string>;
  readonly #asked = new Set<Component>();
  readonly #spent = { calls: 0, tokens: 0 };
  readonly #exchanges: string[] = [];
  #crowdedOut?: string[];

  constructor(adapter: AgentAdapter, { task, library, protocol }: EpisodeSetup, staged: StagedFiles) {
    this.#adapter = adapter;
    this.#task = task;
    this.#library = library;
    this.#staged = staged;
    this.#rules = PROTOCOLS[protocol].relay;
    const subagents = ofKind(library, "subagent").map((one) => ({ path: one.path, text: resolvedBody(one, LIBRARY) }));
    this.#unseen = new Map([...instructionsOf(library), ...subagents].map(({ path, text }) => [path, text]));
  }

  /** The user or the model has named it. It is loaded once its text shows in a request. */
  noteAsked(component: Component): void {
    this.#asked.add(component);
  }

  noteRequest(body: JsonBody): void {
    const { announcement, listing } = this.#adapter;
    const library = this.#library;
    const text = stringsIn(body).join("\n");
    this.#exchanges.push(digest(text));
    // The last for each id, since some servers number the calls of every reply from 0.
    for (const [id, output] of new Map(this.#rules.outputs(body))) {
      const call = output === undefined ? undefined : this.#unanswered.get(id);
      if (!call) continue;
      this.#unanswered.delete(id);
      call.output = textIn(output);
      const shown = skillsShownBy(call, library).map(({ folder }) => folder);
      for (const skill of library.skills) if (shown.includes(skill.folder)) this.#loaded.add(skill);
    }
    const announced = announcement ? library.skills.filter((skill) => text.includes(announcement(skill))) : [];
    for (const component of [...announced, ...[...this.#asked].filter(({ body }) => isShownIn(text, body))]) {
      this.#loaded.add(component);
      this.#given.add(component.path);
    }
    for (const [path, words] of this.#unseen)
      if (isShownIn(text, words) && this.#unseen.delete(path)) this.#given.add(path);
    if (this.#crowdedOut || !listing || !text.includes(listing.heading)) return;
    const listed = bare(text);
    const missing = library.skills.filter(({ description }) => !listed.includes(bare(description)));
    this.#crowdedOut = missing.filter((skill) => !listing.optsOut?.(skill, library)).map(({ name }) => name);
  }

  get loaded(): string[] {
    return [...this.#loaded].map(({ name }) => name);
  }

  noteReply(body: JsonBody, reply: Reply): void {
    const { text, calls } = reply;
    this.#spent.calls++;
    this.#spent.tokens += tokensOf(body, reply);
    this.#exchanges.push(
      digest(
        text,
        calls.map((call) => [call.name, call.arguments]),
      ),
    );
    if (text) this.steps.push({ kind: "agent", text });
    if (reply.refused) this.steps.push(refusalStep(reply.refused));
    for (const call of calls) {
      const step: ToolCallStep = { kind: "call", tool: call.name, input: argumentsOf(call), output: "" };
      this.steps.push(step);
      this.#unanswered.set(call.id, step);
      const command =
        toolName(call.name) === "skill" && componentNamed(this.#library, `${step.input.skill}`, ["command"]);
      if (command) this.noteAsked(command);
    }
  }

  /** `opened` are the library's files that the agent's programs opened. */
  summary(opened: readonly string[]): Omit<Trace, keyof TurnResult> {
    const { steps } = this;
    const task = this.#task;
    const { files, projectFiles } = this.#staged;
    const library = { ...this.#library, files };
    return {
      ...this.#spent,
      ...observe(task, steps, files),
      ...filesTakenIn({ task, library, steps, loaded: [...this.#loaded], given: this.#given, opened, projectFiles }),
      steps,
      loaded: this.loaded,
      crowdedOut: this.#crowdedOut,
      // Sorted, since subagents call side by side.
      fingerprint: digest(this.#exchanges.toSorted()),
    };
  }
}

/** Agents drop front matter and comments, and fill in placeholders, arguments and commands' outputs. */
function isShownIn(request: string, text: string): boolean {
  const pieces = text.replace(/^---\n.*?\n---|<!--.*?-->/gs, "").split(/\n|\$?\{\w+\}|\$[\w[\]]+|!`.*?`/);
  return pieces.some((piece) => piece.trim()) && pieces.every((piece) => request.includes(piece.trim()));
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return Array.isArray(value) || isRecord(value) ? Object.values(value).flatMap(stringsIn) : [];
}

/** Without the spacing and escaping, in which listings differ. */
const bare = (text: string): string => text.replace(/&(lt|gt|amp|quot|apos|#\d+);/g, "").replace(/[\s<>&"'\\]+/g, "");

/** The skills whose files a tool showed, by either of their paths. File tools number the lines, and scripts print results as JSON. */
function skillsShownBy({ input, output }: ToolCallStep, library: Library): Skill[] {
  const unnumbered = output.replace(/^ *\d+(\t|→|: ?)/gm, "");
  const skills = library.skills.flatMap((skill) =>
    [skill.path, skillFileIn(folderName(skill))].map((path) => ({
      ...skill,
      path,
      body: resolvedBody(skill, LIBRARY),
    })),
  );
  return loadedByCommand(
    { ...library, skills },
    stringsIn(input).join(" "),
    [output, unnumbered, unescaped(output)].join("\n"),
  );
}
