import {
  type Backtest,
  type BacktestCommit,
  backtestAdvice,
  backtestHeadline,
  backtestSummary,
  commitResult,
  costOf,
  testedCell,
} from "../backtest.ts";
import { markup } from "../markup.ts";
import { legible } from "../plain.ts";
import { shortRevision } from "../wording/figures.ts";
import type { Tone } from "../wording/verdict.ts";
import { bullets, section, table } from "./parts.ts";
import { renderPage } from "./shell.ts";

const TONES: Record<BacktestCommit["mark"], Tone> = { green: "good", amber: "unsure", red: "bad" };

/** It lies beside backtest.json, and leads to each commit's own page. */
export function renderBacktestPage(backtest: Backtest): string {
  const { commits, model } = backtest;
  const rows = commits.map((one) => {
    const name = markup`<code>${shortRevision(one.commit)}</code> ${one.subject}`;
    return [
      one.report ? markup`<a href="./${encodeURIComponent(legible(one.report))}/report.html">${name}</a>` : name,
      markup`<b class="${TONES[one.mark]}">${commitResult(one)}</b>`,
      one.headline,
      testedCell(one),
      costOf(one.cost),
    ];
  });
  const worst = (["red", "amber"] as const).find((wanted) => commits.some(({ mark }) => mark === wanted));
  return renderPage({
    command: "backtest",
    headline: backtestHeadline(backtest),
    tone: TONES[worst ?? "green"],
    header: markup`<span>${model}</span>`,
    summary: markup`<p>Each past commit was checked against its parent, as a pull request would be. ${backtestSummary(backtest)}</p>`,
    sections: [
      section("advice", "What to do next", bullets(backtestAdvice(backtest))),
      section(
        "commits",
        "Commits, oldest first",
        table([["Commit", "Verdict", "Why", "Changes tested", "Cost"], ...rows]),
      ),
    ],
  });
}
