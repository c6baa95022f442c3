import { counted } from "../../words.ts";
import { type Markup, type MarkupContent, markup } from "../markup.ts";
import type { Cause, Fix, Report } from "../schema.ts";
import * as words from "../wording/causes.ts";
import { nextSteps } from "../wording/findings.ts";
import { bullets, culpritBlocks, firstOpen, folded, type LineKind, prose, section, taskLinks } from "./parts.ts";

const MOST_OPEN_CARDS = 4;
const MOST_OPEN_PATCH_LINES = 16;

const KINDS: Record<string, LineKind> = { "+": "added", "-": "removed", "@": "meta" };

const cardList = (cards: readonly Markup[]): MarkupContent => firstOpen(cards, MOST_OPEN_CARDS, (some) => some);

/** The lines at fault carry their place, so the sentence leaves it out. */
export const whyBlock = (cause: Cause): Markup =>
  markup`<p><b>Why:</b> ${prose(words.whyLine(cause, []))}</p>${culpritBlocks(cause.culprit)}`;

export function causesSection(report: Report): MarkupContent {
  const cards = words.causeGroups(report).map((group) => {
    const { title, detail } = words.harmOf(group, report);
    return markup`<article class="card">
      <h3>${title}</h3><p>${prose(detail, group.tasks)}</p>${group.cause && whyBlock(group.cause)}
    </article>`;
  });
  return cards.length > 0 && section("causes", "What broke", cardList(cards));
}

export function adviceSection(report: Report): MarkupContent {
  const steps = nextSteps(report, { hasSteps: true }).map((step) => prose(step));
  const fixes = words.offeredFixes(report);
  const cards = fixes.map(({ name, fix }) => fixCard(name, fix, fixes.length > 1 && taskLinks(fix.tasks)));
  return steps.length + cards.length > 0 && section("fixes", "What to do next", [bullets(steps), cardList(cards)]);
}

/** The link holds the patch's own bytes, which the page's text would not: it has no carriage return, for one. */
function fixCard(name: string, fix: Fix, tasks: MarkupContent): Markup {
  const address = `data:text/x-diff;base64,${Buffer.from(fix.patch).toString("base64")}`;
  return markup`<article class="card fix">
    <h3>Tested fix: ${words.fixTitle(fix)}</h3>
    <p>${words.fixLine(fix)}</p>${tasks}
    <p class="controls">
      <a class="control" download="${name}" href="${address}">Download patch</a>
      <button type="button" class="control copy">Copy patch</button>
      <span class="quiet">Apply it with <code>git apply ${name}</code></span> <output></output>
    </p>
    ${patchBlock(fix.patch)}
  </article>`;
}

/** Whole and in one element, so that the selected text applies too. */
function patchBlock(patch: string): Markup {
  const lines = patch.split(/(?<=\n)/);
  let isHeader = false;
  const drawn = lines.map((line) => {
    isHeader = line.startsWith("diff --git ") || (isHeader && !line.startsWith("@@"));
    return markup`<span class="${isHeader ? "meta" : (KINDS[line.charAt(0)] ?? "same")}">${line}</span>`;
  });
  // A selection leaves out an element's last line end, without which git calls the patch corrupt.
  const block = markup`<pre class="code patch">${drawn}${"\n"}</pre>`;
  return lines.length > MOST_OPEN_PATCH_LINES ? folded(`The patch, ${counted(lines.length, "line")}`, block) : block;
}
