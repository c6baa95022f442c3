import { Unmeasured } from "../errors.ts";
import { sortBy } from "../lists.ts";
import { searchIn } from "../search.ts";
import { clipped } from "../words.ts";
import { INSTRUCTIONS, ruling, SUBMIT_RULING } from "./prompts.ts";
import { ask, type Models, showPassage } from "./request.ts";
import { quoteFinder, type Rule, rulesIn, sameRuleIn } from "./rules.ts";
import type { Passage } from "./subjects.ts";
import type { DraftCheck } from "./write.ts";

const MOST = { passages: 4, characters: 30_000 };

export interface LostRule {
  check: DraftCheck;
  prompt: string;
  /** The changed file first. */
  onHead: readonly Passage[];
  /** Head's new rules, in any file. */
  added: readonly Rule[];
}

export interface Ruling {
  result: "regression" | "changed" | "dropped";
  /** Head's words on it. */
  rule?: Rule;
}

/** Where head has every sentence that the check quotes. A line that is joined to a new one is still there. */
export function ownWordsIn(passages: readonly Passage[], { rules }: DraftCheck): Rule | undefined {
  const sentences = passages.flatMap((passage) => passage.rules);
  const lines = (): Rule[] =>
    passages.flatMap(({ path, lines }) =>
      lines.flatMap((text, index) => rulesIn(path, text).map((rule) => ({ ...rule, line: index + 1 }))),
    );
  const found = rules.map((rule) => sameRuleIn(sentences, rule) ?? sameRuleIn(lines(), rule));
  return found.every(Boolean) ? found[0] : undefined;
}

/** Says what head makes of a rule that the agent no longer follows. A ruling counts only if its quotation bears it out. */
export async function ruleOn(models: Models, { check, prompt, onHead, added }: LostRule): Promise<Ruling> {
  const standing = ownWordsIn(onHead, check);
  const isNew = (rule: Rule): boolean =>
    added.some(({ file, line, text }) => file === rule.file && line === rule.line && text === rule.text);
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
      if (error instanceof Unmeasured) return undefined;
      throw error;
    },
  );
  const quoted = passages.flatMap((passage) => quoteFinder(passage.rules)(said?.quote ?? "")).flat();
  const replacement = quoted.find(isNew);
  if (said?.ruling === "replaced" && replacement) return { result: "changed", rule: replacement };
  const rule = standing ?? (said?.ruling === "stands" ? quoted[0] : undefined);
  return { result: rule ? "regression" : "dropped", rule };
}
