import { type Component, qualifiedNames } from "../../library/component.ts";
import { ofKind } from "../../library/library.ts";
import { installedFor, shareListing } from "../../library/plugins.ts";
import type { Skill } from "../../library/skill.ts";
import { groupBy, sortBy, sum, unique } from "../../lists.ts";
import { wordsOf } from "../../search.ts";
import { counted, figure, percent } from "../../words.ts";
import { type LintRule, placeOf } from "../rule.ts";

/**
 * The characters that Claude Code's listing has left beside its own skills. It gets 1% of the model's context, which is
 * 200,000 tokens up to the models of version 4, and a million since.
 */
const ROOM = { older: 1700, current: 23_500 };
const OLDER_MODEL = /claude-(\w+-)?[34]\b/;
const MOST_ENTRY_CHARACTERS = 1536;

const LEAST_OVERLAP = 0.7;

const isListed = ({ fields }: Component): boolean => String(fields["disable-model-invocation"]) !== "true";

function entryLength(component: Component): number {
  const { name, description, fields } = component;
  const words = fields.when_to_use ? `${description} - ${fields.when_to_use}` : description;
  return `- ${qualifiedNames(component)[0] ?? name}: \n`.length + Math.min(words.length, MOST_ENTRY_CHARACTERS);
}

/** An exact copy for another agent's folder is no clash. */
export const duplicateNames: LintRule = ({ library }) =>
  [...groupBy(library.skills, ({ name }) => name).values()].flatMap((same) =>
    same.flatMap((skill, index) => {
      const other = same.slice(0, index).find((earlier) => shareListing(earlier, skill));
      if (!other || other.digest === skill.digest) return [];
      const message = `${other.path} is also named "${skill.name}" and differs, and an agent lists only one. Rename or remove one.`;
      return {
        ...placeOf(library, skill, "name"),
        rule: "duplicate-name",
        level: "fault",
        subject: other.path,
        message,
      };
    }),
  );

export const listingBudget: LintRule = ({ library, model = "" }) => {
  const isOlder = OLDER_MODEL.test(model);
  const room = isOlder ? ROOM.older : ROOM.current;
  return unique(library.skills.map(({ name }) => installedFor(library, name))).flatMap((listing) => {
    // Commands share the listing, and a skill with `paths` joins it only once such a file is touched.
    const entries = [...listing.skills, ...ofKind(listing, "command")].filter(
      (one) => isListed(one) && !one.fields.paths,
    );
    const [longest] = sortBy(entries, (one) => -entryLength(one));
    const length = sum(entries.map(entryLength));
    if (!longest || length <= room) return [];
    const message = `The names and descriptions of ${counted(entries.length, "skill")} take ${figure(length)} characters. With ${isOlder ? model : "a current model"}, Claude Code has room for about ${figure(room)}, and lists the rest by name alone. Shorten them, starting with this one, or split the library into plugins.`;
    const subject = longest.plugins[0]?.name;
    return { ...placeOf(library, longest, "description"), rule: "listing-budget", level: "advice", subject, message };
  });
};

const vocabularyOf = ({ description }: Skill): string[] => unique(wordsOf(description));

/** The cosine of two descriptions, in which a word weighs less the more skills use it. */
export const competition: LintRule = ({ library }) => {
  const skills = library.skills.filter(isListed);
  const users = groupBy(skills.flatMap(vocabularyOf), (word) => word);
  const weight = (word: string): number => Math.log(1 + skills.length / (users.get(word)?.length ?? 1)) ** 2;
  const vectors = skills.map((skill) => {
    const weights = new Map(vocabularyOf(skill).map((word) => [word, weight(word)]));
    return { skill, weights, size: Math.sqrt(sum([...weights.values()])) };
  });
  return vectors.flatMap(({ skill, weights, size }, index) => {
    const words = [...weights.keys()];
    const rivals = vectors.slice(0, index).flatMap((other) => {
      const overlap = words.reduce((total, word) => total + (other.weights.get(word) ?? 0), 0) / (size * other.size);
      const competes = overlap >= LEAST_OVERLAP && other.skill.name !== skill.name && shareListing(other.skill, skill);
      return competes ? [{ rival: other.skill, overlap }] : [];
    });
    // One for each skill, or a family of like skills would give a finding for every pair.
    return sortBy(rivals, ({ overlap }) => -overlap)
      .slice(0, 1)
      .map(({ rival, overlap }) => ({
        ...placeOf(library, skill, "description"),
        rule: "competing-descriptions",
        level: "advice",
        subject: rival.path,
        message: `The descriptions of ${skill.name} and ${rival.name} overlap by ${percent(overlap)}, so an agent may load the wrong one. Say in each when to use it.`,
      }));
  });
};
