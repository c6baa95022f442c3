import { counted, figure, listed } from "../../words.ts";
import type { Report, SkillAccount } from "../schema.ts";

/** With fewer tasks, finding no gain says little about a skill. */
const ENOUGH_TASKS = 5;

export const ACCOUNTS_TITLE = "What each skill earns";

export function auditConclusion({ gains, regressions, net, total, tasks, skills = [] }: Report): {
  answer: string;
  reason: string;
} {
  const answer =
    net < 0 || total.dropped
      ? "The agent does better without these skills."
      : net > 0
        ? regressions > 0
          ? "The skills help some tasks and harm others."
          : "The agent does better with these skills."
        : "These tasks show no overall benefit from the skills.";
  const rest = tasks.length - gains - regressions;
  const harmful = skills.filter(({ breaks }) => breaks.length > 0).map(({ skill }) => skill);
  const reason = [
    `Each task ran with the skills and without: ${figure(gains)} did better with them, ${figure(regressions)} did worse, and ${figure(rest)} showed no confirmed difference.`,
    harmful.length > 0 && `Look first at ${listed(harmful, 3)}.`,
  ];
  return { answer, reason: reason.filter(Boolean).join(" ") };
}

function accountRemark({ tasks, wins, breaks }: SkillAccount): string {
  if (wins.length + breaks.length > 0) {
    return breaks.length === 0 ? "helps" : wins.length === 0 ? "harms" : "helps some tasks and harms others";
  }
  if (tasks === 0) return "not tested: no task uses it";
  return tasks < ENOUGH_TASKS ? "too few tasks to tell" : `no gain shown in ${counted(tasks, "task")}`;
}

export function accountRows({ skills = [] }: Report): string[][] {
  const rows = skills.map((account) => {
    const { skill, tasks, wins, breaks, descriptionTokens } = account;
    return [skill, accountRemark(account), ...[tasks, wins.length, breaks.length, descriptionTokens].map(figure)];
  });
  return [["Skill", "Finding", "Tasks", "Fixes", "Breaks", "Description tokens"], ...rows];
}
