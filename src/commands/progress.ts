import { subscribe, unsubscribe } from "node:diagnostics_channel";
import type { Progress } from "../episodes/runner.ts";

/** Where undici announces a request. */
const REQUESTS = "undici:request:create";
const INTERRUPTED = 130;

/**
 * Has Ctrl-C say how to resume, until the function that it gives is called. It listens from the first request on: a
 * listener needs the event loop, which a run that only replays may not reach before it ends.
 */
export function explainInterruption(clearLine: () => void): () => void {
  function listen(): void {
    release();
    process.once("SIGINT", stop);
  }

  function stop(): void {
    clearLine();
    console.error("Stopped. The replies that were paid for are on the tape, and the same command resumes from there.");
    // Ending by the signal stops a shell's loop too. A container's first process cannot end that way.
    process.kill(process.pid, "SIGINT");
    process.exit(INTERRUPTED);
  }

  function release(): void {
    unsubscribe(REQUESTS, listen);
    process.off("SIGINT", stop);
  }

  subscribe(REQUESTS, listen);
  return release;
}

const WIDTH = 24;

export interface ProgressBar {
  update(progress: Progress): void;
  clear(): void;
}

/** Redraws one line on a terminal, and writes a line now and then to a log. */
export function progressBar(stream: NodeJS.WriteStream): ProgressBar {
  const interval = stream.isTTY ? 100 : 30_000;
  let drawnAt = Date.now();
  const clear = (): void => void (stream.isTTY && stream.write("\r\x1b[K"));
  return {
    clear,
    update({ episodesDone, episodesAsked }) {
      if (Date.now() - drawnAt < interval) return;
      drawnAt = Date.now();
      const bar = "█".repeat(Math.floor((WIDTH * episodesDone) / episodesAsked)).padEnd(WIDTH, "░");
      clear();
      stream.write(`${bar} ${episodesDone}/${episodesAsked} episodes${stream.isTTY ? "" : "\n"}`);
    },
  };
}
