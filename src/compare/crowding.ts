import type { TaskFinding } from "../episodes/episode.ts";
import type { Side } from "../gate/series.ts";
import { listed } from "../words.ts";
import type { Comparison } from "./comparison.ts";

/** An agent's listing has a budget, so one skill's words can silence another's. */
export function crowdingNotes({ changes, config }: Comparison, findings: readonly TaskFinding[]): string[] {
  const lostOn = (side: Side): Set<string> =>
    new Set(findings.flatMap(({ pairs }) => pairs.flatMap((pair) => pair[side].trace.crowdedOut ?? [])));
  const [before, after] = [lostOn("base"), lostOn("head")];
  const newly = [...after].filter((name) => !before.has(name)).sort();
  const grown = changes.flatMap(({ base, head }) =>
    head && head.description.length > (base?.description.length ?? 0) && !newly.includes(head.name) ? [head.name] : [],
  );
  const cause = grown.length > 0 ? `, pushed out by ${listed(grown)}` : "";
  return newly.length > 0
    ? [`On head, ${config.agent} no longer lists the whole description of ${listed(newly)}${cause}.`]
    : [];
}
