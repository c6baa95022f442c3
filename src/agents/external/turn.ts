import { Unmeasured } from "../../errors.ts";
import { STOPPED_AT_LOAD, type TurnResult } from "../dialogue.ts";
import type { ModelCall, RelayedReply } from "../proxy/proxy.ts";
import { limitTime } from "../sandbox/system/process.ts";
import type { Transcript } from "./transcript.ts";

/** A program may take this much longer to make its first call than a command may run. */
const START_SECONDS = 60;
/** A program that has run out is left this long to save its conversation, which a chain's next step continues. */
const EXIT_SECONDS = 10;

const gaveUp = (): Unmeasured => new Unmeasured("The agent stopped waiting for the model's reply.");

/** Why a reply is not handed on. A program would run half a call, or take a refusal for a fault of its own. */
function endingOf({ outOfContext, refused, cutOff }: RelayedReply): TurnResult["ending"] | undefined {
  if (outOfContext) return "out of context";
  if (refused) return "refused";
  return cutOff === "call" ? "out of tokens" : undefined;
}

interface TurnLimits {
  steps: number;
  commandSeconds: number;
  /** Whether a task about loading has its result. */
  isSettled(): boolean;
}

/** Holds one run of the agent's program to its limits. The clock stands still while the model is being waited for. */
export class TurnSupervisor {
  readonly #stop = new AbortController();
  readonly #transcript: Transcript;
  readonly #limits: TurnLimits;
  readonly #waiting = new Set<Promise<unknown>>();
  readonly #hangUps: AbortSignal[] = [];
  #calls = 0;
  /** No reply has reached the program since its latest call. */
  #lacksReply = false;
  #timer: NodeJS.Timeout;
  #endedEarly?: TurnResult;

  constructor(transcript: Transcript, limits: TurnLimits) {
    this.#transcript = transcript;
    this.#limits = limits;
    this.#timer = limitTime(this.#stop, limits.commandSeconds + START_SECONDS);
  }

  /** `run` starts the program and gives its answer. Its signal's reason is a limit, or the gateway's own error. */
  async supervise(run: (signal: AbortSignal) => Promise<string>): Promise<TurnResult> {
    const [result] = await Promise.allSettled([run(this.#stop.signal)]);
    // Calls that the program left behind are paid for, and belong on the tape.
    while (this.#waiting.size > 0) await Promise.all(this.#waiting);
    clearTimeout(this.#timer);
    this.#stop.abort();
    // However the program took the refusal, running out is a result and no fault.
    if (this.#endedEarly) return this.#endedEarly;
    if (result.status === "rejected") throw result.reason;
    if (this.#lacksReply) throw gaveUp();
    return { answer: result.value, ending: "answered" };
  }

  /** An agent may tell its model of the refusal and carry on, and what it then answers would be no fault of a skill. */
  noteRefusal(reason: string): void {
    this.#stop.abort(new Unmeasured(`The proxy refused the agent's call. ${reason}`, "lasting"));
  }

  async handle(call: ModelCall): Promise<RelayedReply | undefined> {
    // A program may leave a subagent's call behind as it ends. One that goes on without a reply has timed out.
    if (this.#hangUps.some(({ aborted }) => aborted)) this.#stop.abort(gaveUp());
    if (this.#endedEarly || this.#stop.signal.aborted) return undefined;
    this.#hangUps.push(call.hangUp);
    this.#lacksReply = true;
    clearTimeout(this.#timer);
    const reply = this.#answer(call).catch((error: unknown) => void this.#stop.abort(error));
    this.#waiting.add(reply);
    await reply;
    this.#waiting.delete(reply);
    if (!call.hangUp.aborted) this.#lacksReply = false;
    if (this.#waiting.size === 0) {
      this.#timer = limitTime(this.#stop, this.#endedEarly ? EXIT_SECONDS : this.#limits.commandSeconds);
    }
    return reply;
  }

  async #answer({ body, ask }: ModelCall): Promise<RelayedReply | undefined> {
    this.#transcript.noteRequest(body);
    if (this.#limits.isSettled()) {
      this.#endedEarly ??= STOPPED_AT_LOAD;
      return undefined;
    }
    const reply = ++this.#calls > this.#limits.steps ? undefined : await ask();
    if (reply && !reply.outOfContext) this.#transcript.noteReply(body, reply);
    const ending = reply ? endingOf(reply) : "out of steps";
    if (!ending) return reply;
    if (!this.#stop.signal.aborted) this.#endedEarly ??= { answer: "", ending };
    return undefined;
  }
}
