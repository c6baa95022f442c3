import { digest } from "../../digest.ts";
import type { Files } from "../../files.ts";
import { isRecord } from "../../input/values.ts";
import type { Library } from "../../library/library.ts";
import { resolvedBody } from "../../library/placeholders.ts";
import type { Skill } from "../../library/skill.ts";
import { skillFileIn } from "../../library/skill-file.ts";
import { argumentsOf } from "../../models/model.ts";
import type { Step, TaskInput, Trace } from "../agent.ts";
import type { TurnResult } from "../dialogue.ts";
import { loadedByCommand, observe, tokensOf } from "../observations.ts";
import { type Body, type Heard, textIn, type Wire } from "../proxy/wires/wire.ts";
import { LIBRARY } from "../sandbox/sandbox.ts";
import { unescaped } from "../shell-commands.ts";
import { filesTakenIn } from "../taken-in.ts";
import type { Call } from "../tool-names.ts";
import type { Adapter } from "./adapters/adapter.ts";
import { folderName } from "./links.ts";

/** An episode as its model calls show it. The agent's own account is not needed, and its subagents are included. */
export class Transcript {
  readonly steps: Step[] = [];
  readonly #adapter: Adapter;
  readonly #library: Library;
  readonly #wire: Wire;
  readonly #unanswered = new Map<unknown, Call>();
  readonly #loaded = new Set<Skill>();
  /** The files whose text the agent gave the model by itself. */
  readonly #given = new Set<string>();
  readonly #spent = { calls: 0, tokens: 0 };
  readonly #exchanges: string[] = [];
  #crowdedOut?: string[];

  constructor(adapter: Adapter, library: Library, wire: Wire) {
    this.#adapter = adapter;
    this.#library = library;
    this.#wire = wire;
  }

  noteRequest(body: Body): void {
    const { announcement, listing } = this.#adapter;
    const library = this.#library;
    const text = stringsIn(body).join("\n");
    this.#exchanges.push(digest(text));
    // The last for each id, since some servers number the calls of every reply from 0.
    for (const [id, output] of new Map(this.#wire.outputs(body))) {
      const call = output === undefined ? undefined : this.#unanswered.get(id);
      if (!call) continue;
      this.#unanswered.delete(id);
      call.output = textIn(output);
      const shown = skillsShownBy(call, library).map(({ folder }) => folder);
      for (const skill of library.skills) if (shown.includes(skill.folder)) this.#loaded.add(skill);
    }
    for (const skill of library.skills) {
      if (!announcement || !text.includes(announcement(skill))) continue;
      this.#loaded.add(skill);
      this.#given.add(skill.path);
    }
    if (this.#crowdedOut || !listing || !text.includes(listing.heading)) return;
    const listed = bare(text);
    const missing = library.skills.filter(({ description }) => !listed.includes(bare(description)));
    this.#crowdedOut = missing.filter((skill) => !listing.optsOut?.(skill, library)).map(({ name }) => name);
  }

  get loaded(): string[] {
    return [...this.#loaded].map(({ name }) => name);
  }

  noteReply(body: Body, reply: Heard): void {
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
    for (const call of calls) {
      const step: Call = { kind: "call", tool: call.name, input: argumentsOf(call), output: "" };
      this.steps.push(step);
      this.#unanswered.set(call.id, step);
    }
  }

  /** `files` are the library's as the agent had them, and `opened` those of them that its programs opened. */
  summary(task: TaskInput, files: Files, opened: readonly string[]): Omit<Trace, keyof TurnResult> {
    const { steps } = this;
    const library = { ...this.#library, files };
    return {
      ...this.#spent,
      ...observe(task, steps),
      ...filesTakenIn({ task, library, steps, loaded: [...this.#loaded], given: this.#given, opened }),
      steps,
      loaded: this.loaded,
      crowdedOut: this.#crowdedOut,
      // Sorted, since subagents call side by side.
      fingerprint: digest(this.#exchanges.toSorted()),
    };
  }
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return Array.isArray(value) || isRecord(value) ? Object.values(value).flatMap(stringsIn) : [];
}

/** Without the spacing and escaping, in which listings differ. */
const bare = (text: string): string => text.replace(/&(lt|gt|amp|quot|apos|#\d+);/g, "").replace(/[\s<>&"'\\]+/g, "");

/** The skills whose files a tool showed, by either of their paths. File tools number the lines, and scripts print results as JSON. */
function skillsShownBy({ input, output }: Call, library: Library): Skill[] {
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
