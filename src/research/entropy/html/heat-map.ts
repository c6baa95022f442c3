import { groupBy, mean, unique } from "../../../lists.ts";
import { type Markup, type MarkupContent, markup } from "../../../report/markup.ts";
import { switchName } from "../../../tasks/chain.ts";
import { counted } from "../../../words.ts";
import { pairKey } from "../../switches/formulas.ts";
import { COSTLY } from "../../switches/tally.ts";
import type { EntropyReport, PairReport } from "../schema.ts";
import { rounded } from "../summary.ts";

const MOST_NAMES = 30;
const ROOMY_UP_TO = 12;

/** Each colour's class, and the entropy that it goes up to. */
const BANDS: [name: string, upTo: number][] = [
  ["helps", 1 / COSTLY],
  ["free", COSTLY],
  ["heat-1", 1.25],
  ["heat-2", 1.5],
  ["heat-3", 2],
  ["heat-4", Number.POSITIVE_INFINITY],
];

const bandOf = (entropy: number): string | undefined => BANDS.find(([, upTo]) => entropy <= upTo)?.[0];

export const anchorOf = (rank: number): string => `switch-${rank + 1}`;

interface Cell {
  entropy: number;
  /** Shown on hover. */
  detail: string;
  mark?: "confirmed" | "predicted";
  anchor?: string;
}

function grid(names: readonly string[], cellOf: (from: string, to: string) => Cell | undefined): Markup {
  const isRoomy = names.length <= ROOMY_UP_TO;
  function draw(from: string, to: string): Markup {
    const cell = cellOf(from, to);
    if (!cell) return markup`<td class="none"></td>`;
    const value = cell.entropy.toFixed(isRoomy ? 2 : 1);
    const title = `${switchName(from, to)}: ${rounded(cell.entropy)}, ${cell.detail}`;
    const shown = cell.anchor ? markup`<a href="#${cell.anchor}">${value}</a>` : value;
    return markup`<td class="${bandOf(cell.entropy)} ${cell.mark}" title="${title}">${shown}</td>`;
  }
  const headings = names.map((name) => markup`<th scope="col" title="${name}"><span>${name}</span></th>`);
  const rows = names.map(
    (from) => markup`<tr><th scope="row" title="${from}">${from}</th>${names.map((to) => draw(from, to))}</tr>`,
  );
  return markup`<div class="map ${isRoomy && "roomy"}"><table>
    <thead><tr><td class="corner">first ↓ then →</td>${headings}</tr></thead><tbody>${rows}</tbody>
  </table></div>`;
}

/** A large library shows the skills of its costliest pairs. */
export function skillMap({ skills, pairs, hardest }: EntropyReport): Markup {
  const all = skills.map(({ name }) => name);
  const costliest = unique([...hardest, ...pairs].flatMap(({ from, to }) => [from, to]));
  const chosen = all.length > MOST_NAMES ? costliest.slice(0, MOST_NAMES) : all;
  const byKey = new Map(pairs.map((pair) => [pairKey(pair.from, pair.to), pair]));
  const anchors = new Map(hardest.map(({ from, to }, rank) => [pairKey(from, to), anchorOf(rank)]));
  const cellOf = ({ from, to, entropy, basis, chains, confirmed }: PairReport): Cell => ({
    entropy,
    detail: basis === "predicted" ? basis : `${counted(chains, "chain")}${confirmed ? ", confirmed" : ""}`,
    mark: confirmed ? "confirmed" : basis === "predicted" ? basis : undefined,
    anchor: anchors.get(pairKey(from, to)),
  });
  const map = grid(
    all.filter((name) => chosen.includes(name)),
    (from, to) => {
      const pair = byKey.get(pairKey(from, to));
      return pair && cellOf(pair);
    },
  );
  const cut =
    all.length > MOST_NAMES &&
    markup`<p class="quiet">The ${MOST_NAMES} skills with the costliest pairs. entropy.json has all ${all.length}.</p>`;
  return markup`${map}${legend(pairs)}${cut}`;
}

/** The mean of the pairs between two domains, where the skills are too many to show. */
export function domainMap({ skills, pairs }: EntropyReport): MarkupContent {
  const domains = new Map(skills.map(({ name, domain }) => [name, domain]));
  const names = unique(domains.values());
  if (skills.length <= MOST_NAMES || names.length < 2 || names.length > MOST_NAMES) return false;
  const groups = groupBy(pairs, ({ from, to }) => pairKey(domains.get(from) ?? "", domains.get(to) ?? ""));
  return grid(names, (from, to) => {
    const own = groups.get(pairKey(from, to));
    return own && { entropy: mean(own.map(({ entropy }) => entropy)), detail: counted(own.length, "pair") };
  });
}

function legend(pairs: readonly PairReport[]): Markup {
  const hasPredictions = pairs.some(({ basis }) => basis === "predicted");
  const key = (style: string, text: string): Markup => markup`<span class="${style}">${text}</span>`;
  const bands = BANDS.map(
    ([name, upTo], index) =>
      pairs.some(({ entropy }) => bandOf(entropy) === name) &&
      key(
        name,
        Number.isFinite(upTo)
          ? `${name === "helps" ? "helps: " : name === "free" ? "no harm: " : ""}up to ${rounded(upTo)}`
          : `over ${rounded(BANDS[index - 1]?.[1] ?? 0)}`,
      ),
  );
  const marks = [key("free confirmed", "confirmed"), hasPredictions && key("free predicted", "predicted")];
  return markup`<p class="legend">${bands}${marks}</p>`;
}
