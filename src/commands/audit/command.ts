import { join } from "node:path";
import { compare } from "../../compare/compare.ts";
import type { RevisionSource } from "../../compare/load.ts";
import type { RunnerOptions } from "../../episodes/runner.ts";
import { sortBy } from "../../lists.ts";
import { columns } from "../../report/plain.ts";
import type { Report } from "../../report/schema.ts";
import { taxOf } from "../../report/wording/figures.ts";
import { asJson, removeRanking, writeFiles, writeReport } from "../../report/write.ts";
import { signed } from "../../words.ts";
import { type CommonOptions, EXIT, fromRoot, placeForReport, placeOf, showReport, withProgress } from "../session.ts";
import { auditComparison } from "./comparison.ts";

export interface AuditOptions extends CommonOptions {
  library?: string[];
  model?: string[];
  plan?: boolean;
}

/** An audit measures and does not gate, so only an unfinished one fails. */
export async function audit(options: AuditOptions): Promise<number> {
  const { root, configFile, stateFolder, out } = await (options.plan ? placeOf : placeForReport)(options);
  const libraries = options.library?.map((folder) => [fromRoot(root, folder)]) ?? [undefined];
  const sources = libraries.flatMap((skills) =>
    (options.model ?? [undefined]).map((model) => ({ root, configFile, skills, model })),
  );
  if (options.plan) {
    const { showPlans } = await import("../plan.ts");
    let status: number = EXIT.pass;
    for (const source of sources)
      status = Math.max(status, await showPlans(await auditComparison(source), stateFolder));
    return status;
  }
  removeRanking(out);
  const ranked = await withProgress({ stateFolder }, (runner) => rank(sources, runner));
  if (ranked.length === 1 && ranked[0]) showReport(ranked[0].report, out);
  else showRanking(ranked, out);
  return ranked.some(({ report }) => report.verdict === "inconclusive") ? EXIT.inconclusive : EXIT.pass;
}

interface Ranked {
  source: RevisionSource;
  report: Report;
}

/** Audits each source in turn. Best net gain first; of equals, the one that breaks less. */
async function rank(sources: readonly RevisionSource[], options: RunnerOptions): Promise<Ranked[]> {
  const comparisons = await Promise.all(sources.map(auditComparison));
  const ranked: Ranked[] = [];
  for (const [index, comparison] of comparisons.entries()) {
    ranked.push({ source: sources[index] as RevisionSource, report: await compare(comparison, options) });
  }
  return sortBy(
    sortBy(ranked, ({ report }) => report.regressions),
    ({ report }) => -report.net,
  );
}

function showRanking(ranked: readonly Ranked[], out: string): void {
  const ranking = ranked.map(({ source, report }, index) => {
    writeReport(report, join(out, String(index + 1)));
    const { model, net, gains, regressions, tax, netInterval, verdict } = report;
    return {
      rank: index + 1,
      library: source.skills?.[0],
      model,
      net,
      gains,
      regressions,
      tax,
      netInterval,
      complete: verdict !== "inconclusive",
    };
  });
  writeFiles(out, { "ranking.json": asJson({ version: 1, ranking }) });
  const rows = ranking.map((row) => [
    String(row.rank),
    row.library ?? "as configured",
    row.model,
    signed(row.net) + (row.complete ? "" : " (incomplete)"),
    `${signed(Math.floor(row.netInterval.low))} to ${signed(Math.ceil(row.netInterval.high))}`,
    String(row.gains),
    String(row.regressions),
    taxOf(row),
  ]);
  console.log(
    columns([["Rank", "Library", "Model", "Net gain", "95% interval", "Gains", "Regressions", "Tax"], ...rows]),
  );
  console.log(`\nEach report is in ${out}, in a folder named by its rank.`);
}
