import { unique } from "../../lists.ts";
import { counted, figure, listed, signed } from "../../words.ts";
import { behaviourWarnings, rowsWith } from "../behaviour.ts";
import type { Caution, Ground, Report } from "../schema.ts";
import { auditConclusion } from "./audit.ts";
import { idsOf, tasksWith } from "./causes.ts";
import { changesOf, fileOf, isBlind, untestedOf } from "./coverage.ts";
import { capitalized } from "./sentence.ts";
import { framingOf } from "./sides.ts";

export type Tone = "good" | "bad" | "unsure";

/** A run that could miss a drop of this size says so beside its headline. */
const LARGE_DROP = 0.3;

export function toneOf(report: Report): Tone {
  if (report.verdict === "block") return "bad";
  if (report.verdict === "inconclusive" || report.regressions > 0) return "unsure";
  const isClear = framingOf(report).gates ? cautionsOf(report).length === 0 : report.net > 0;
  return isClear ? "good" : "unsure";
}

/** With those that the rules made into grounds, and those of a report that an older version wrote. */
function cautionsOf(report: Report): Caution[] {
  return unique([
    ...report.grounds.filter((ground) => ground === "untested" || ground === "costlier"),
    ...(report.cautions ?? []),
    ...(report.verdict === "pass" && untestedOf(report).length > 0 ? (["untested"] as const) : []),
  ]);
}

const intendedIds = ({ tasks }: Report): string[] => idsOf(tasks.filter(({ intended }) => intended));

const rulesWith = ({ behaviour }: Report, result: Parameters<typeof rowsWith>[1]): number =>
  unique(rowsWith(behaviour, result).map(({ rule }) => rule)).length;

function firstFew(names: readonly string[]): string {
  return listed(unique(names), 3);
}

/** Each reads after "but". */
const WARNINGS: Record<Exclude<Caution, "traded" | "intended">, (report: Report) => string> = {
  faults: ({ faults = [] }) => `there is a new fault in ${firstFew(faults.map(({ file }) => file))}`,
  rules: ({ behaviour }) => behaviourWarnings(behaviour).join(" and "),
  failing: ({ proposed }) =>
    `the agent fails ${counted(proposed.filter(({ passed }) => passed === false).length, "task")} that this change brings`,
  costlier: ({ usage }) => `a task now takes far more ${usage?.tokens.rose === false ? "steps" : "tokens"}`,
  untested(report) {
    const skills = untestedOf(report).map(({ skill }) => skill);
    return skills.length > 0 ? `some changes to ${firstFew(skills)} were not tested` : "some tasks have no result";
  },
  retired: ({ retired = [] }) => `it retires ${firstFew(retired.map(({ skill }) => skill))}`,
};

export function headline(report: Report): string {
  const [lead] = report.runs ?? [];
  if (lead) return `${lead.headline}, with ${lead.label}`;
  if (report.grounds.includes("invalid")) {
    const { invalid } = report;
    const noun = invalid.some(({ path }) => path.endsWith(".json")) ? "file" : "skill";
    return `Blocked: ${counted(unique(invalid.map(({ path }) => path)).length, noun)} can no longer be loaded`;
  }
  if (report.verdict === "inconclusive") {
    const soFar = report.gains + report.regressions > 0 ? ` (net gain so far: ${signed(report.net)})` : "";
    return `Inconclusive: ${whatIsMissing(report)}${soFar}`;
  }
  const onPurpose = firstFew(intendedIds(report));
  const finding = findingOf(report);
  if (!onPurpose) return finding ?? quietHeadline(report);
  return finding ? `${finding}; changed on purpose: ${onPurpose}` : `Changed on purpose: ${onPurpose}`;
}

function whatIsMissing(report: Report): string {
  const { length } = tasksWith(report, "unmeasured");
  if (length === 0) return report.tasks.length === 0 ? "the run could not start" : "the run could not finish";
  return `${figure(length)} of ${counted(report.tasks.length, "task")} ${length === 1 ? "has" : "have"} no result`;
}

/** Nothing where there is no harm, gain or warning to tell of. */
function findingOf(report: Report): string | undefined {
  const { verdict, grounds, net, gains, regressions, total } = report;
  const { subject, gates } = framingOf(report);
  const caution = gates ? cautionsOf(report).find((key) => key !== "traded" && key !== "intended") : undefined;
  const harm = total.dropped
    ? "many tasks pass less often"
    : grounds.includes("rule") &&
      `the agent no longer follows ${counted(rulesWith(report, "regression"), "rule")} that the library still states`;
  const warning = harm || (caution && WARNINGS[caution](report));
  if (regressions + gains > 0) {
    const count = (tasks: number): string => (tasks > 0 ? figure(tasks) : "none");
    const moves =
      regressions > 0
        ? `breaks ${counted(regressions, "task")} and fixes ${count(gains)}`
        : `fixes ${counted(gains, "task")} and breaks none`;
    return `Net gain ${signed(net)}: ${subject} ${moves}${warning ? `, ${regressions > 0 ? "and" : "but"} ${warning}` : ""}`;
  }
  if (harm) return gates ? `Blocked: ${harm}` : `With this library, ${harm}`;
  if (!caution) {
    return verdict === "block" && gates
      ? "Blocked: this change fixes no task, and the settings ask for a gain"
      : undefined;
  }
  if (caution === "retired") return `Retired: ${firstFew(report.retired?.map(({ skill }) => skill) ?? [])}`;
  if (caution === "untested" && isBlind(report)) {
    const files = unique(untestedOf(report).map(fileOf)).length;
    const many = files > 3 ? `${counted(files, "changed file")} in ` : "";
    return `Not tested: ${many}${firstFew(untestedOf(report).map(({ skill }) => skill))}`;
  }
  if (verdict === "block") return `Blocked: ${warning}`;
  // "Nothing broke" would be untrue beside a rule that is no longer followed, or a script that does not parse.
  if (warning && (caution === "rules" || (caution === "faults" && !isBlind(report)))) return capitalized(warning);
  const ran = report.tasks.length + report.proposed.length + (report.behaviour?.rows.length ?? 0) > 0;
  return ran && !isBlind(report) ? `Nothing broke, but ${warning}` : `Not tested, and ${warning}`;
}

function quietHeadline(report: Report): string {
  const { headModel, model, proposed } = report;
  if (!framingOf(report).gates) return "Net gain 0: no task is shown to need this library";
  if (headModel) return `Nothing broke on moving from ${model} to ${headModel}`;
  if (isUnchanged(report)) return "No change to the library";
  const [effective, changed] = [rulesWith(report, "effective"), rulesWith(report, "changed")];
  const added = proposed.filter(({ kind, passed }) => kind === "added" && passed).length;
  const news = [
    effective > 0 && `${counted(effective, "new rule takes", "new rules take")} effect`,
    changed > 0 && `${counted(changed, "rule")} changed as written`,
    added > 0 && `${counted(added, "new task passes", "new tasks pass")}`,
  ].filter(Boolean);
  return news.length > 0 ? `Nothing broke, and ${news.join(" and ")}` : "Nothing broke in the tasks that ran";
}

const isUnchanged = (report: Report): boolean =>
  report.changes.length + changesOf(report).length === 0 && !report.harness?.changed && !report.headModel;

const BLOCKING_RULES: Record<Exclude<Ground, "unmeasured">, (report: Report) => string> = {
  invalid: () => "Users' agents would lose what no longer loads.",
  net({ net, rules: { threshold } }) {
    if (net >= threshold) return "What it fixes does not make up for what it breaks: those tasks still partly fail.";
    return threshold === 0
      ? "A change may not break more than it fixes."
      : `Tasks fixed minus tasks broken must be at least ${signed(threshold)} (gate.threshold).`;
  },
  regressions: ({ rules }) =>
    `A change may break at most ${counted(rules.maxRegressions ?? 0, "task")} (gate.maxRegressions).`,
  critical: (report) =>
    `A task marked critical broke: ${listed(idsOf(tasksWith(report, "regression").filter(({ critical }) => critical)))}.`,
  total: () => "Taken together, the tasks pass less often than chance explains.",
  rule: () => "What is marked Broken below worked before this change, and the new text does not withdraw it.",
  untested: () => "This repository asks that every change be tested (gate.untested).",
  costlier: () => "This repository blocks a change that makes tasks half again as costly (gate.costlier).",
};

/** May this merge? The short answer, and its reason. An audit gives its conclusion in their place. */
export function ruling(report: Report): { answer: string; reason: string } {
  const { verdict, grounds } = report;
  const { gates } = framingOf(report);
  if (verdict === "inconclusive") {
    const reason = `That says nothing for or against ${gates ? "the change" : "the library"}.`;
    return { answer: gates ? "No verdict, so this cannot merge yet." : "No conclusion.", reason };
  }
  if (!gates) return auditConclusion(report);
  if (verdict === "block") {
    const broken = grounds.flatMap((ground) => (ground === "unmeasured" ? [] : BLOCKING_RULES[ground](report)));
    return { answer: "Do not merge yet.", reason: broken.join(" ") };
  }
  const isGreen = toneOf(report) === "good";
  const reason = [
    isUnchanged(report) && "Nothing that reaches a user's agent has changed.",
    report.regressions > 0 &&
      "This repository's settings allow for what it breaks, so decide whether the trade is worth it.",
    isBlind(report) && "No task shows whether it helps or harms.",
    isSmallTest(report) && `${isGreen ? "But this" : "Also, this"} was a small test. ${sensitivity(report)}`,
  ];
  return {
    answer: isGreen ? "OK to merge." : "May merge, but read the warning below first.",
    reason: reason.filter(Boolean).join(" "),
  };
}

export const isSmallTest = (report: Report): boolean =>
  report.verdict === "pass" &&
  report.regressions === 0 &&
  !isBlind(report) &&
  (report.total.smallestHarm ?? 0) > LARGE_DROP;

/** How large a drop this run could have missed. */
export function sensitivity(report: Report): string | undefined {
  const { smallestHarm } = report.total;
  if (smallestHarm === undefined || isBlind(report)) return undefined;
  const points = Math.round(100 * smallestHarm);
  return smallestHarm <= LARGE_DROP
    ? `This run would probably have noticed if the tasks' pass rate had fallen by ${points} points or more.`
    : `It could miss a fall of 30 points in the tasks' pass rate, say from 90% to 60%${smallestHarm < 1 ? `, and would probably notice one of ${points}` : ""}.`;
}
