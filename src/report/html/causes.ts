import { counted } from "../../words.ts";
import { type Content, type Markup, markup } from "../markup.ts";
import type { Fix, Report } from "../schema.ts";
import * as summary from "../wording/causes.ts";
import { codeLine, culpritBlocks, folded, type LineKind, section, type TaskLinks } from "./parts.ts";

const MOST_OPEN_CARDS = 4;
const MOST_OPEN_PATCH_LINES = 16;

const KINDS: Record<string, LineKind> = { "+": "added", "-": "removed", "@": "meta" };

export function causesSection(report: Report, links: TaskLinks): Content {
  const cards = summary.causeGroups(report).map(({ cause, tasks }) => {
    return markup`<article class="card">
      <h3>${summary.mechanismsOf(cause)} <small>${cause && summary.meaningOf(cause)}</small></h3>
      ${culpritBlocks(cause)}
      <p>${cause?.evidence}</p>
      <p><b>${counted(tasks.length, "task")}</b> · base ${summary.passesOn("base", tasks)} → head
        <b class="bad">${summary.passesOn("head", tasks)}</b></p>
      ${links(tasks.map(({ id }) => id))}
    </article>`;
  });
  return cardSection("causes", "Causes", cards);
}

export function fixesSection({ fixes }: Report, links: TaskLinks): Content {
  const cards = fixes.map(
    (fix, index) => markup`<article class="card">
      <h3>${fix.kind === "revert" ? "Revert" : "Rewrite"} <small><code>git apply ${summary.patchName(index)}</code></small></h3>
      <p>${summary.fixLine(fix)}</p>
      ${patchBlock(fix)}
      ${fixes.length > 1 && links(fix.tasks)}
    </article>`,
  );
  return cardSection("fixes", "Tested fixes", cards);
}

function cardSection(id: string, title: string, cards: readonly Markup[]): Content {
  const rest = cards.slice(MOST_OPEN_CARDS);
  const more = rest.length > 0 && folded(`${rest.length} more`, rest);
  return cards.length > 0 && section(id, title, [cards.slice(0, MOST_OPEN_CARDS), more]);
}

function patchBlock({ patch }: Fix): Content {
  const text = patch.trimEnd();
  const blocks = text.split(/\n(?=diff --git )/).map(fileBlock);
  const length = text.split("\n").length;
  return length > MOST_OPEN_PATCH_LINES ? folded(`The patch, ${counted(length, "line")}`, blocks) : blocks;
}

/** For an edited file, its name stands for git's header. A rename or a new mode needs the header itself. */
function fileBlock(diff: string): Markup {
  const [header = "", name] = /^diff --git .*\n--- a\/(.*)\n\+\+\+ b\/\1\n/.exec(diff) ?? [];
  const lines = diff.slice(header.length).split("\n");
  const firstHunk = lines.findIndex((line) => line.startsWith("@@"));
  const drawn = lines.map((line, index) => codeLine(line, index < firstHunk ? "meta" : KINDS[line.charAt(0)]));
  return markup`<figure class="code">${name && markup`<figcaption>${name}</figcaption>`}${drawn}</figure>`;
}
