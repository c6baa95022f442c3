import { sortBy, sum } from "../../../lists.ts";

/** The paper's floor. Below it a name stands for no skill. */
const LEAST_COSINE = 0.5;

/** One vector for each text, in their order. */
export type Embed = (texts: readonly string[]) => Promise<number[][]>;

const dot = (a: readonly number[], b: readonly number[]): number => sum(a.map((value, at) => value * (b[at] ?? 0)));

const cosine = (a: readonly number[], b: readonly number[]): number =>
  dot(a, b) / (Math.sqrt(dot(a, a) * dot(b, b)) || 1);

/** `Customs ToolContext` and `customs_desk` are both `customs toolContext`, which also embeds better than a slug. */
const asWords = (name: string): string =>
  name
    .toLowerCase()
    .replace(/[\s_-]+/g, " ")
    .trim();

/** Finds the skill that a model means: by its name, or else by the nearest embedding. */
export function nameMatcher(skills: readonly string[], embed?: Embed): (name: string) => Promise<string | undefined> {
  const spellings = skills.map(asWords);
  let known: Promise<number[][]> | undefined;
  return async (name) => {
    const words = asWords(name);
    const exact = skills.includes(name) ? name : skills[spellings.indexOf(words)];
    if (exact !== undefined || !embed || !words) return exact;
    known ??= embed(spellings).catch((error: unknown) => {
      known = undefined;
      throw error;
    });
    const [vectors, [own = []]] = await Promise.all([known, embed([words.slice(0, 200)])]);
    const rated = skills.map((skill, index) => ({ skill, nearness: cosine(own, vectors[index] ?? []) }));
    const [nearest] = sortBy(rated, ({ nearness }) => -nearness);
    return nearest && nearest.nearness >= LEAST_COSINE ? nearest.skill : undefined;
  };
}
