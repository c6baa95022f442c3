import { ofKind } from "../../library/library.ts";
import { outlineOf } from "../markdown.ts";
import { type LintRule, sourceOf } from "../rule.ts";

const MANY_STEPS = 8;

const WHERE_TO_START =
  /\b(read|open|inspect|examine|look (at|in|up|for)|start(ing)? (with|from|by|at)|begin (with|by)|gather|locate|inputs?|sources?|prerequisites?)\b/i;
const HOW_TO_CHECK = /\b(verif|validat|check|confirm|test|review|ensure|make sure|proofread|compare)/i;

/** The signs are English words, so a body in another language is not judged. */
const ENGLISH = /\b(the|and|with)\b/i;

/** A procedure with nothing to hold on to tends to displace the agent's own reading and checking. */
export const unanchoredSteps: LintRule = ({ library }, components) =>
  ofKind({ components }, "skill").flatMap((skill) => {
    if (!ENGLISH.test(skill.body) || WHERE_TO_START.test(skill.body) || HOW_TO_CHECK.test(skill.body)) return [];
    const { steps } = outlineOf(sourceOf(library, skill));
    if (steps.length < MANY_STEPS) return [];
    const message = `The body has ${steps.length} steps, and nothing on where to start or how to check the result. Name what to read first, and end with a check.`;
    return { file: skill.path, line: steps[0] as number, rule: "unanchored-steps", level: "advice", message };
  });
