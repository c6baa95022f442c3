import type { Progress } from "../episodes/runner.ts";
import { code, text } from "../report/markdown.ts";
import { shortRevision } from "../report/wording/figures.ts";
import { figure } from "../words.ts";
import type { Acceptance } from "./acceptance.ts";
import { type GateIdentity, usage } from "./gate.ts";
import type { Job } from "./job.ts";
import type { RunSummary } from "./summary.ts";

// What the bot puts around a rendered report. A command changes these parts and keeps the report between them.

const [OPENING, CLOSING] = ["<!-- report -->", "<!-- /report -->"];

export interface CommentParts {
  /** The rendered report. Empty before the first result. */
  markdown: string;
  summary?: RunSummary;
  /** One that covers the run. */
  acceptance?: Acceptance;
  notice?: string;
}

/** For the comment and the job summary. */
export function renderBody(job: Job, { markdown, summary, acceptance, notice }: CommentParts): string {
  const { gate } = job;
  const links = [
    summary?.reportUrl && `[Full report](${summary.reportUrl})`,
    job.runUrl && !summary?.reportUrl && `[Job log](${job.runUrl})`,
    summary?.acceptable &&
      !acceptance &&
      !job.reportOnly &&
      job.hearsCommands &&
      `Intended? A maintainer can allow the merge by commenting ${usage(gate, "accept <reason>")}.`,
  ];
  const blocks = [
    gate.name && `**Library ${code(gate.name)}**`,
    notice && `> ${notice}`,
    summary?.diagnosing !== undefined &&
      "> ⏳ This verdict is final. The run is still looking for the causes, and will add them here.",
    job.reportOnly &&
      (summary?.verdict === "block" || summary?.verdict === "inconclusive") &&
      "> This check is in report-only mode, so the result below does not stop the merge.",
    acceptance &&
      `### ☑️ Accepted by ${code(acceptance.by)}: ${text(acceptance.reason, 200)}\nThis may merge despite the result below. [The acceptance](${acceptance.url}) ${UNTIL}.`,
    OPENING,
    markdown.trim(),
    CLOSING,
    links.filter(Boolean).join(" · "),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

export const UNTIL = "holds until the change is edited again or a run finds something more";

/** Users' words outside the report are escaped, so the first opening and the last closing are ours. */
export function reportIn(body: string): string {
  const [start, end] = [body.indexOf(OPENING), body.lastIndexOf(CLOSING)];
  return start < 0 || end < start ? "" : body.slice(start + OPENING.length, end).trim();
}

export const progressNotice = (commit: string, { episodesDone, episodesAsked }: Progress): string =>
  `⏳ Testing ${code(shortRevision(commit))}: ${figure(episodesDone)} of ${figure(episodesAsked)} task runs are done, and more may follow.`;

export const stoppedNotice = (commit: string): string =>
  `❓ The job for ${code(shortRevision(commit))} stopped before it had a verdict. Run it again to go on from there.`;

export const noCausesNotice = (gate: GateIdentity): string =>
  `The job stopped before it found the causes. The verdict stands. To find them, comment ${usage(gate, "run")}.`;

export const lapseNotice = (by: string): string =>
  `The acceptance by ${code(by)} no longer holds, because the change was edited or this run found something more.`;
