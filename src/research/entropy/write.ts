import { join } from "node:path";
import { asJson, writeFiles } from "../../report/write.ts";
import { benchmarkFile } from "./benchmark.ts";
import { renderEntropyPage } from "./html/page.ts";
import type { StudyResults } from "./study.ts";

const TRAINING = "training";

const asJsonLines = (rows: readonly object[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

/** Gives the files' paths from `folder`. */
export function writeFindings({ report, training }: StudyResults, folder: string): string[] {
  const files = {
    "entropy.json": asJson(report),
    "entropy.html": renderEntropyPage(report),
    ...(report.benchmark && { "chains.tasks.yml": benchmarkFile(report.benchmark) }),
  };
  writeFiles(folder, files);
  if (!training) return Object.keys(files);
  const data = {
    "warm-up.jsonl": asJsonLines(training.warmUp),
    "reinforcement.jsonl": asJsonLines(training.reinforcement),
    "rubric.json": asJsonLines([training.rubric]),
  };
  writeFiles(join(folder, TRAINING), data);
  return [...Object.keys(files), ...Object.keys(data).map((name) => `${TRAINING}/${name}`)];
}
