import { sortBy, unique } from "../lists.ts";
import { priced, totalSpending } from "../models/budget.ts";
import type { Report } from "./schema.ts";
import { labelled } from "./wording/figures.ts";
import { headline, toneOf } from "./wording/verdict.ts";

export interface LabelledReport {
  label: string;
  report: Report;
}

const gravity = (report: Report): number =>
  ({ block: 0, inconclusive: 1, pass: toneOf(report) === "good" ? 3 : 2 })[report.verdict];

/**
 * One report for several agents or models. Its totals are those of the run that decides, which comes first in `runs`;
 * its tasks, fixes and cost are those of all. In an audit the config's own run leads, so that a badge follows one thing.
 */
export function joinReports(runs: readonly LabelledReport[]): Report {
  const worstFirst = sortBy(
    sortBy(runs, ({ report }) => report.net),
    ({ report }) => gravity(report),
  );
  const worst = (worstFirst[0] as LabelledReport).report;
  const ordered =
    worst.command === "audit" && runs.every(({ report }) => report.verdict !== "inconclusive") ? runs : worstFirst;
  const reports = ordered.map(withLabelledTasks);
  const lead = reports[0] as Report;
  const alike = reports.filter(({ verdict }) => verdict === lead.verdict);
  const all = <T>(pick: (report: Report) => readonly T[]): T[] => reports.flatMap(pick);
  const spending = (pick: (report: Report) => Report["cost"]["diagnosis"]): Report["cost"]["diagnosis"] => {
    const parts = reports.map(pick);
    const total = totalSpending(parts);
    return priced(total);
  };
  return {
    ...lead,
    grounds: unique(alike.flatMap(({ grounds }) => grounds)),
    runs: ordered.map(({ label, report }) => {
      const { agent, headModel: model = report.model, verdict, net, gains, regressions } = report;
      return { label, agent, model, verdict, net, gains, regressions, headline: headline(report) };
    }),
    tasks: all(({ tasks }) => tasks),
    proposed: all(({ proposed }) => proposed),
    fixes: all(({ fixes }) => fixes),
    cost: { ...lead.cost, ...spending(({ cost }) => cost), diagnosis: spending(({ cost }) => cost.diagnosis) },
    problems: unique(all(({ problems }) => problems)),
    missingPrograms: unique(all(({ missingPrograms }) => missingPrograms)),
    notes: unique(all(({ notes }) => notes)),
  };
}

function withLabelledTasks({ label, report }: LabelledReport): Report {
  const name = (id: string): string => labelled(id, label);
  const named = <T extends { id: string }>(task: T): T => ({ ...task, id: name(task.id) });
  const naming = <T extends { tasks: string[] }>(entry: T): T => ({ ...entry, tasks: entry.tasks.map(name) });
  return {
    ...report,
    tasks: report.tasks.map(named),
    proposed: report.proposed.map(named),
    total: { ...report.total, harm: report.total.harm && naming(report.total.harm) },
    fixes: report.fixes.map(naming),
    failures: report.failures?.map(naming),
    skills: report.skills?.map((skill) => ({ ...skill, wins: skill.wins.map(name), breaks: skill.breaks.map(name) })),
  };
}
