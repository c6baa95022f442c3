import type { Progress } from "../episodes/runner.ts";
import { code, text } from "../report/markdown.ts";
import { shortRevision } from "../report/summary.ts";
import { figure } from "../words.ts";
import type { Acceptance } from "./acceptance.ts";
import { usage } from "./commands.ts";
import type { Job } from "./job.ts";
import type { Result } from "./result.ts";

// What the bot puts around a rendered report. A command changes these parts and keeps the report between them.

const [OPENING, CLOSING] = ["<!-- report -->", "<!-- /report -->"];

export interface Page {
  /** Markdown. Empty before the first result. */
  report: string;
  result?: Result;
  /** One that covers the result. */
  acceptance?: Acceptance;
  notice?: string;
}

export function renderPage(job: Job, { report, result, acceptance, notice }: Page): string {
  const { gate } = job;
  const links = [
    result?.reportUrl && `[Full report](${result.reportUrl})`,
    job.runUrl && !result?.reportUrl && `[Run](${job.runUrl})`,
    result?.acceptable &&
      !acceptance &&
      !job.reportOnly &&
      job.hearsCommands &&
      `Intended? A maintainer can comment ${usage(gate, "accept <reason>")}.`,
  ];
  const blocks = [
    gate.name && `**Library ${code(gate.name)}**`,
    notice && `> ${notice}`,
    job.reportOnly && result && result.verdict !== "pass" && "> The gate is in report-only mode.",
    acceptance &&
      `### ☑️ Accepted by ${code(acceptance.by)}: ${text(acceptance.reason, 200)}\n[The acceptance](${acceptance.url}) covers the rows below, until the library changes again.`,
    OPENING,
    report.trim(),
    CLOSING,
    links.filter(Boolean).join(" · "),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

/** Users' words outside the report are escaped, so the first opening and the last closing are ours. */
export function reportIn(page: string): string {
  const [start, end] = [page.indexOf(OPENING), page.lastIndexOf(CLOSING)];
  return start < 0 || end < start ? "" : page.slice(start + OPENING.length, end).trim();
}

export const progressNotice = (commit: string, { episodesDone, episodesAsked }: Progress): string =>
  `⏳ Running on ${code(shortRevision(commit))}: ${figure(episodesDone)} of ${figure(episodesAsked)} episodes so far.`;

export const stoppedNotice = (commit: string): string =>
  `⚠️ The run on ${code(shortRevision(commit))} stopped before it finished.`;

export const lapseNotice = ({ by }: Acceptance): string =>
  `The acceptance by ${code(by)} has lapsed, since the library or the findings have changed.`;
