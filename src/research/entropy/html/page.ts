import { titledText } from "../../../report/html/episodes.ts";
import { bullets, folded, prose, section, table } from "../../../report/html/parts.ts";
import { renderPage } from "../../../report/html/shell.ts";
import { type Markup, markup } from "../../../report/markup.ts";
import { gradeLines } from "../../../report/wording/episodes.ts";
import type { EntropyReport, HardSwitch, StepEpisode } from "../schema.ts";
import * as words from "../summary.ts";
import { anchorOf, domainMap, skillMap } from "./heat-map.ts";
import { ENTROPY_STYLE } from "./style.ts";

const MAP_KEY =
  "The row's skill comes first, and the column's second. The number is the switch's entropy: 1 means that the order costs nothing, and about 1.8 that a second task which passes alone now always fails.";

export function renderEntropyPage(report: EntropyReport): string {
  const { hardest, benchmark, notes } = report;
  const cards = hardest.map((pair, rank) => switchCard(report, pair, rank));
  const rows = hardest.map((pair, rank) => {
    const [name, ...cells] = words.switchRow(pair);
    return [markup`<a href="#${anchorOf(rank)}">${name}</a>`, ...cells];
  });
  const domains = domainMap(report);
  return renderPage({
    command: "entropy",
    headline: words.headline(report),
    tone: hardest[0]?.confirmed ? "bad" : hardest.length > 0 || !words.isThorough(report) ? "unsure" : "good",
    header: markup`<span>${report.model}</span>`,
    summary: markup`<p>${words.PURPOSE}</p><p class="quiet">${words.facts(report).join(" ")}</p>`,
    style: ENTROPY_STYLE,
    sections: [
      markup`<div class="overview">
        ${cards.length > 0 && section("switches", "Which skill harms which", cards)}
        ${section("map", "Every pair", [markup`<p class="quiet">${MAP_KEY}</p>`, skillMap(report)])}
      </div>`,
      domains && section("domains", "By domain", domains),
      rows.length > 0 && section("hardest", "The figures", table([words.SWITCH_HEADINGS, ...rows])),
      benchmark &&
        section("benchmark", "Longer chains", [table(words.levelRows(benchmark)), table(words.stepRows(benchmark))]),
      notes.length > 0 && section("notes", "Notes", bullets(notes)),
    ],
  });
}

function switchCard(report: EntropyReport, pair: HardSwitch, rank: number): Markup {
  const { title, story, advice } = words.switchStory(pair, report);
  const { episodes } = pair;
  const columns = episodes && [
    episodeColumn("The first task", episodes.first),
    episodeColumn("The second task, after it", episodes.second),
    episodeColumn("The second task, alone", episodes.alone),
  ];
  // The anchor is inside, so that a link to it unfolds the block.
  const steps = markup`<div id="${anchorOf(rank)}" class="episodes pair">${columns ?? "The steps could not be replayed."}</div>`;
  return markup`<article class="card">
    <h3>${prose(title)}</h3><p>${prose(story)}</p><p><b>What to do:</b> ${prose(advice)}</p>${folded("An example, step by step", steps)}
  </article>`;
}

function episodeColumn(heading: string, episode: StepEpisode): Markup {
  const { task, loaded, steps, grades } = episode;
  const results = gradeLines({ checks: grades }, episode).map(
    ({ passed, text }) => markup`<p class="grade ${passed ? "good" : "bad"}">${text}</p>`,
  );
  return markup`<div>
    <h3>${heading} <small>${task}, which loads ${loaded.join(", ") || "no new skill"}</small></h3>
    <ol>${steps.map(({ title, text }) => markup`<li>${titledText(title, text)}</li>`)}</ol>${results}
  </div>`;
}
