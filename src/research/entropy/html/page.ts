import { asset, hashSource } from "../../../report/html/page.ts";
import { bullets, codeLine, folded, section, table } from "../../../report/html/parts.ts";
import { type Content, type Markup, markup, trusted } from "../../../report/markup.ts";
import { switchName } from "../../../tasks/chain.ts";
import { counted } from "../../../words.ts";
import type { EntropyReport, HardSwitch, StepEpisode } from "../schema.ts";
import * as words from "../summary.ts";
import { anchorOf, domainMap, skillMap } from "./heat-map.ts";
import { ENTROPY_STYLE } from "./style.ts";

const OPEN_LINES = 6;

/** One file that loads nothing and has no script. */
export function renderEntropyPage(report: EntropyReport): string {
  const { hardest, benchmark, notes } = report;
  const style = asset("page.css") + asset("tasks.css") + ENTROPY_STYLE;
  const tone = hardest[0]?.confirmed ? "bad" : hardest.length > 0 || !words.isThorough(report) ? "unsure" : "good";
  const rows = hardest.map((pair, rank) => {
    const [name, ...cells] = words.switchRow(pair);
    return [markup`<a href="#${anchorOf(rank)}">${name}</a>`, ...cells];
  });
  const meaning = markup`<p class="quiet">At 1 a switch is free. Above it, the chain does worse than its skills alone.</p>`;
  const domains = domainMap(report);
  const sections: Content[] = [
    domains && section("domains", "By domain", domains),
    hardest.length > 0 && section("switches", "Episodes", hardest.map(switchBlock)),
    benchmark &&
      section("benchmark", "Longer chains", [table(words.levelRows(benchmark)), table(words.stepRows(benchmark))]),
    notes.length > 0 && section("notes", "Notes", bullets(notes)),
  ];
  return markup`<!doctype html>
    <html lang="en">
    <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${hashSource(style)}; base-uri 'none'">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>${words.headline(report)} · regression-tax</title>
      <style>${trusted(style)}</style>
    </head>
    <body>
      <header><b>regression-tax entropy</b><span>${report.model}</span></header>
      <main>
        <section id="verdict" class="tone-${tone}">
          <h1>${words.headline(report)}</h1><p>${words.facts(report).join(" ")}</p>
        </section>
        <div class="overview">
          ${section("map", "Entropy of each switch", skillMap(report))}
          ${rows.length > 0 && section("hardest", "Hardest switches", [table([words.SWITCH_HEADINGS, ...rows]), meaning])}
        </div>
        ${sections}
      </main>
    </body>
    </html>\n`.source;
}

function switchBlock({ from, to, entropy, episodes }: HardSwitch, rank: number): Markup {
  const columns = episodes && [
    episodeColumn("First step", episodes.first),
    episodeColumn("Second step", episodes.second),
    episodeColumn("Second task alone", episodes.alone),
  ];
  // The anchor is inside, so that a link to it unfolds the block.
  const body = markup`<div id="${anchorOf(rank)}" class="episodes pair">${columns ?? "The episodes could not be replayed."}</div>`;
  return folded(`${switchName(from, to)}, ${words.rounded(entropy)}`, body, rank === 0);
}

function episodeColumn(heading: string, { task, loaded, steps, grades }: StepEpisode): Markup {
  const items = steps.map(({ title, text }) => {
    const lines = text.trimEnd().split("\n");
    const rest = lines.splice(OPEN_LINES);
    const more = rest.length > 0 && folded(counted(rest.length, "more line"), codeLine(rest.join("\n")));
    return markup`<li><div class="title">${title}</div><div class="code">${codeLine(lines.join("\n"))}${more}</div></li>`;
  });
  const results = grades.map(({ label, score, note }) => {
    const [tone, result] = score >= 1 ? ["good", "passed"] : ["bad", score > 0 ? "partly passed" : "failed"];
    return markup`<p class="grade ${tone}">${result}: ${label}${note && ` (${note})`}</p>`;
  });
  return markup`<div class="episode">
    <h3>${heading} <small>${task}, with ${loaded.join(", ") || "no skill of its own"}</small></h3>
    <ol>${items}</ol>${results}
  </div>`;
}
