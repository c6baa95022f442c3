import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { InputError, messageOf } from "../errors.ts";
import { explainTask } from "../report/explain.ts";
import { paintFor } from "../report/plain.ts";
import { type Report, reportSchema } from "../report/schema.ts";
import { STATE_FOLDER } from "../state.ts";
import { type CommonOptions, EXIT, placeOf } from "./session.ts";

export async function explain(taskId: string, options: CommonOptions): Promise<number> {
  process.stdout.write(explainTask(await lastReport(options), taskId, paintFor(process.stdout)));
  return EXIT.pass;
}

export async function lastReport(options: CommonOptions): Promise<Report> {
  // The demo's report, and one downloaded from CI, can be read outside any repository.
  const here = join(STATE_FOLDER, "report");
  return readReport(join(options.out ?? (existsSync(here) ? here : (await placeOf(options)).out), "report.json"));
}

function readReport(file: string): Report {
  const advice = 'Run "regression-tax check" or "audit" first, or name the folder of a report with --out.';
  let value: unknown;
  try {
    value = JSON.parse(readFileSync(file, "utf8"));
  } catch (error) {
    throw new InputError(`Cannot read ${file} (${messageOf(error)}). ${advice}`);
  }
  const { data, error } = reportSchema.safeParse(value);
  if (data) return data;
  const where = error.issues[0]?.path.join(".") || "the top";
  throw new InputError(`${file} is not a report of this version (it differs at ${where}). ${advice}`);
}
