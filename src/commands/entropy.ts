import { InputError } from "../errors.ts";
import { columns, inert } from "../report/plain.ts";
import { prepareStudy, type Study } from "../research/entropy/prepare.ts";
import type { EntropyReport } from "../research/entropy/schema.ts";
import { type ChainExportOptions, runStudy } from "../research/entropy/study.ts";
import * as words from "../research/entropy/summary.ts";
import { writeFindings } from "../research/entropy/write.ts";
import { allowanceFor } from "../research/switches/survey.ts";
import { counted } from "../words.ts";
import { type CommonOptions, EXIT, placeOf, showWritten, withProgress } from "./session.ts";

/** It measures and does not gate, so only an unfinished run fails. */
export async function entropy(options: CommonOptions & ChainExportOptions & { plan?: boolean }): Promise<number> {
  if (options.steps && !options.compose && !options.export) {
    throw new InputError("--steps sets the length of composed or exported chains. Add --compose or --export.");
  }
  const { root, configFile, stateFolder, out } = await placeOf(options);
  const study = await prepareStudy({ root, configFile });
  if (options.plan) {
    console.log(describePlan(study));
    return EXIT.pass;
  }
  const findings = await withProgress({ stateFolder }, (runner) => runStudy(study, options, runner));
  const names = writeFindings(findings, out);
  console.log(describe(findings.report));
  showWritten(out, names);
  return findings.report.complete ? EXIT.pass : EXIT.inconclusive;
}

function describePlan({ design }: Study): string {
  const { domains, pairs, trials } = design;
  const allowance = allowanceFor(design);
  const chains =
    allowance === undefined
      ? `${counted(pairs.length * trials, "chain")}, and retries where a pair looks costly`
      : `at most ${counted(allowance, "chain")}, since pairs are predicted by domain`;
  const limit = allowance === undefined ? "" : `\n${words.predictionLimit(domains.size)}`;
  return `${counted(domains.size, "skill")} make ${counted(pairs.length, "pair")}: ${chains}. A chain pays for its second task only, and each trial runs one task of each skill alone.${limit}`;
}

function describe(report: EntropyReport): string {
  const { hardest, benchmark, notes } = report;
  const blocks = [
    `${words.headline(report)}.`,
    hardest.length > 0 && columns([words.SWITCH_HEADINGS, ...hardest.map(words.switchRow)]),
    benchmark && columns(words.levelRows(benchmark)),
    words.facts(report).join("\n"),
    notes.join("\n"),
  ];
  return inert(blocks.filter(Boolean).join("\n\n"));
}
