import { Unmeasured } from "../errors.ts";
import { sortBy } from "../lists.ts";
import { searchIn } from "../search.ts";
import { clipped } from "../words.ts";
import { INSTRUCTIONS, ruling, SUBMIT_RULING } from "./prompts.ts";
import { ask, type ModelForTrial, showPassage } from "./request.ts";
import { quoteFinder, type RuleEdit, type StatedRule, sameRuleIn, sentencesIn } from "./rules.ts";
import type { DraftTarget, Passage } from "./subjects.ts";
import type { DraftCheck } from "./write.ts";

const MOST = { passages: 4, characters: 30_000 };

export interface LostRule {
  check: DraftCheck;
  prompt: string;
  /** The change that the task was written for. */
  target: DraftTarget;
  /** The edits of every file. */
  edits: readonly RuleEdit[];
}

export interface LostRuleRuling {
  result: "regression" | "changed" | "dropped";
  /** Head's words on it. */
  rule?: StatedRule;
}

const isAmong = (rules: readonly StatedRule[], { file, line, text }: StatedRule): boolean =>
  rules.some((rule) => rule.file === file && rule.line === line && rule.text === text);

/** That a skill should be loaded, only its own description can say. */
const canState = ({ skill }: Passage, { expect }: DraftCheck): boolean =>
  skill === undefined || [expect.loads].flat().includes(skill);

/**
 * Where head has every sentence that the check quotes, untouched or moved. The same words in a place that had them
 * all along are about something else, and so is a line of code in another file.
 */
function ownWordsIn({ check, target, edits }: LostRule): StatedRule | undefined {
  const [added, removed] = [edits.flatMap((edit) => edit.added), edits.flatMap((edit) => edit.removed)];
  const passages = target.onHead().filter((passage) => canState(passage, check));
  const fresh = passages.flatMap(({ path, lines, rules }) =>
    rules
      .filter((rule) => isAmong(added, rule))
      // A line that a new one runs into is no sentence of its own any more.
      .flatMap((rule) => [
        rule,
        ...lines
          .slice(rule.line - 1, rule.lastLine > rule.line ? rule.lastLine : 0)
          .flatMap((text, index) => sentencesIn(path, text, rule.line + index)),
      ]),
  );
  const found = check.rules.map((rule) => {
    const isHome = ({ file }: StatedRule): boolean => [rule.file, target.path, target.main].includes(file);
    const places = isAmong(removed, rule)
      ? fresh.filter((other) => !rule.isCode || isHome(other))
      : passages.flatMap(({ rules }) => rules).filter(isHome);
    return sameRuleIn(places, rule);
  });
  return found.every(Boolean) ? found[0] : undefined;
}

/** Says what head makes of a rule that the agent no longer follows. A ruling counts only if its quotation bears it out. An outage throws. */
export async function ruleOn(models: ModelForTrial, lost: LostRule): Promise<LostRuleRuling> {
  const { check, prompt, target, edits } = lost;
  const [onHead, standing] = [target.onHead(), ownWordsIn(lost)];
  // A rule that only moved is not new, and so cannot be what replaces it.
  const added = edits.flatMap((edit) => edit.added).filter((rule) => !sameRuleIn(check.rules, rule));
  const isNew = (rule: StatedRule): boolean => isAmong(added, rule);
  const rules = onHead.flatMap((passage) => passage.rules);
  const nearest = searchIn(rules, ({ text }) => text)(check.quote).map(({ item }) => item.file);
  const files = [...new Set([onHead[0]?.path, standing?.file ?? nearest[0], check.file, ...nearest])];
  const passages = sortBy(
    onHead.filter(({ path }) => files.includes(path)),
    ({ path }) => files.indexOf(path),
  ).slice(0, MOST.passages);
  const marked = new Set(rules.filter(isNew));
  const text = [
    `The rule, in the old text: ${check.rules.map((rule) => rule.text).join(" ")}`,
    `The task: ${clipped(prompt, 4000)}`,
    `What the agent no longer does: ${check.statement}`,
    "The new text:",
    ...passages.map((passage) => showPassage(passage, marked, MOST.characters)),
  ].join("\n\n");
  const said = await ask(models, { system: INSTRUCTIONS.ruling, text, tool: SUBMIT_RULING, schema: ruling }).catch(
    (error: unknown) => {
      if (error instanceof Unmeasured && error.persistence === "lasting") return undefined;
      throw error;
    },
  );
  const quotedIn = (some: readonly Passage[]): StatedRule[] =>
    some.flatMap((passage) => quoteFinder(passage.rules)(said?.quote ?? "")).flat();
  const replacement = quotedIn(passages).find(isNew);
  if (said?.ruling === "replaced" && replacement) return { result: "changed", rule: replacement };
  const [restated] = said?.ruling === "stands" ? quotedIn(passages.filter((passage) => canState(passage, check))) : [];
  const rule = standing ?? restated;
  return { result: rule ? "regression" : "dropped", rule };
}
