import { posix } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { makeBadge } from "badge-maker";
import { InputError } from "../../errors.ts";
import { shortRevision, taxOf } from "../../report/wording/figures.ts";
import { asJson } from "../../report/write.ts";
import { signed } from "../../words.ts";
import type { Job } from "../job.ts";
import { renderChart } from "./chart.ts";
import { type HistoryEntry, parseHistory, withEntry } from "./history.ts";

const HISTORY = "history.json";
const MOST_ATTEMPTS = 8;

/** The branch moves only from the commit that was read. A run that loses that race reads it again. */
export async function publishBadges({ github, gate }: Job, branch: string, entry: HistoryEntry): Promise<void> {
  const inFolder = (name: string): string => posix.join(gate.name, name);
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    await sleep(Math.random() * 300 * attempt);
    const parent = await github.branchTip(branch);
    const history = parseHistory(
      inFolder(HISTORY),
      parent && (await github.readFile(parent.commit, inFolder(HISTORY))),
    );
    const entries = withEntry(history, entry);
    if (!entries) return;
    const files = Object.fromEntries(Object.entries(filesOf(entries)).map(([name, text]) => [inFolder(name), text]));
    const message = `Record ${gate.context} at ${shortRevision(entry.commit)}`;
    if (await github.commitFiles(branch, { parent, message, files })) return;
  }
  throw new InputError(
    `GitHub refused ${MOST_ATTEMPTS} times to move ${branch}. Check that no rule protects that branch.`,
  );
}

function filesOf(entries: readonly HistoryEntry[]): Record<string, string> {
  const latest = entries.at(-1) as HistoryEntry;
  const badges = {
    "net-gain": { label: "net gain", message: signed(latest.net), color: colourOfNet(latest.net) },
    tax: { label: "regression tax", message: taxOf(latest), color: colourOfTax(latest.tax) },
  };
  return Object.fromEntries([
    ...Object.entries(badges).flatMap(([name, badge]) => [
      [`${name}.svg`, makeBadge(badge)],
      [`${name}.json`, asJson({ schemaVersion: 1, ...badge })],
    ]),
    [HISTORY, asJson({ version: 1, entries })],
    ["history.svg", renderChart(entries)],
  ]);
}

function colourOfNet(net: number): string {
  if (net === 0) return "lightgrey";
  return net > 0 ? "brightgreen" : "red";
}

function colourOfTax(tax: number | null): string {
  if (tax === null) return "lightgrey";
  if (tax >= 1) return "red";
  return tax > 0.25 ? "yellow" : "brightgreen";
}
