import { type Markup, type MarkupContent, markup } from "../markup.ts";
import { legible } from "../plain.ts";
import type { Sentence } from "../wording/sentence.ts";

const MOST_OPEN_LINKS = 8;
/** On a phone, a table with more columns becomes one block for each row. */
const MOST_NARROW_COLUMNS = 4;

export const section = (id: string, title: string, body: MarkupContent): Markup =>
  markup`<section id="${id}"><h2>${title}</h2>${body}</section>`;

export const folded = (summary: MarkupContent, body: MarkupContent, open = false): Markup =>
  markup`<details${open && " open"}><summary>${summary}</summary>${body}</details>`;

export const bullets = (items: readonly MarkupContent[]): MarkupContent =>
  items.length > 0 && markup`<ul>${items.map((item) => markup`<li>${item}</li>`)}</ul>`;

/** The first few as they are, and the rest folded. */
export const firstOpen = <Item>(
  items: readonly Item[],
  most: number,
  draw: (items: Item[]) => MarkupContent,
): MarkupContent => [
  draw(items.slice(0, most)),
  items.length > most && folded(`${items.length - most} more`, draw(items.slice(most))),
];

/** The first row and the first column are headings. No rows leave nothing. */
export function table([headings, ...rows]: readonly (readonly MarkupContent[])[]): MarkupContent {
  if (!headings) return false;
  const heading = (cell: MarkupContent): Markup => (cell ? markup`<th scope="col">${cell}</th>` : markup`<td></td>`);
  const body = rows.map(([name, ...cells]) => {
    const data = cells.map((cell, index) => markup`<td data-label="${headings[index + 1]}">${cell}</td>`);
    return markup`<tr><th scope="row">${name}</th>${data}</tr>`;
  });
  return markup`<div class="scroll${headings.length > MOST_NARROW_COLUMNS && " wide"}"><table>
    <thead><tr>${headings.map(heading)}</tr></thead><tbody>${body}</tbody>
  </table></div>`;
}

/** It is also the address of the task, to which the script adds the filter. */
export const anchorOf = (id: string): string => `task=${encodeURIComponent(legible(id))}`;

const taskLink = (id: string): Markup => markup`<a href="#${anchorOf(id)}">${id}</a>`;

export const taskLinks = (ids: readonly string[]): Markup =>
  markup`<div class="links">${firstOpen(ids, MOST_OPEN_LINKS, (some) => some.map((id) => [taskLink(id), " "]))}</div>`;

/** A name that is one of `tasks` leads to that task. */
export const prose = (sentence: Sentence, tasks: readonly { id: string }[] = []): MarkupContent =>
  sentence.map((piece) => {
    if (typeof piece === "string") return piece;
    return markup`<code>${tasks.some(({ id }) => id === piece.code) ? taskLink(piece.code) : piece.code}</code>`;
  });

export type LineKind = "same" | "added" | "removed" | "meta";

export const codeLine = (text: MarkupContent, kind: LineKind = "same"): Markup =>
  markup`<div class="line ${kind}">${text}</div>`;

export interface Hunk {
  line: number;
  added: readonly string[];
  removed: readonly string[];
}

/** A small diff, with head's line numbers. */
export function hunkLines({ line, added, removed }: Hunk): Markup[] {
  const numbered = (gutter: string, text: string, kind: LineKind): Markup =>
    codeLine(markup`<span class="gutter">${gutter}</span><span>${text}</span>`, kind);
  return [
    ...removed.map((text) => numbered("−", text, "removed")),
    ...added.map((text, offset) => numbered(`${line + offset} +`, text, "added")),
  ];
}

export const culpritBlocks = (culprit: readonly (Hunk & { file: string })[]): Markup[] =>
  culprit.map(
    (place) =>
      markup`<figure class="code hunk culprit"><figcaption>${place.file}:${place.line}</figcaption>${hunkLines(place)}</figure>`,
  );
