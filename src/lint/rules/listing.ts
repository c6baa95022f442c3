import { installedFor, shareListing } from "../../library/plugins.ts";
import type { Skill } from "../../library/skill.ts";
import { groupBy, sortBy, sum, unique } from "../../lists.ts";
import { wordsOf } from "../../search.ts";
import { counted, figure, percent } from "../../words.ts";
import { placeOf, type Rule } from "../rule.ts";

/** Claude Code gives its listing 1% of the context, which is about this for 200,000 tokens. */
const LISTING_CHARACTERS = 8000;

const LEAST_OVERLAP = 0.7;

const isListed = ({ fields }: Skill): boolean => fields["disable-model-invocation"] !== true;

const entryLength = ({ name, description, fields }: Skill): number =>
  `- ${name}: ${description}${fields.when_to_use ?? ""}`.length;

/** An exact copy for another agent's folder is no clash. */
export const duplicateNames: Rule = ({ library }) =>
  [...groupBy(library.skills, ({ name }) => name).values()].flatMap((same) =>
    same.flatMap((skill, index) => {
      const other = same.slice(0, index).find((earlier) => shareListing(earlier, skill));
      if (!other || other.digest === skill.digest) return [];
      const message = `${other.path} is also named "${skill.name}" and differs, and an agent lists only one. Rename or remove one.`;
      return { ...placeOf(library, skill, "name"), rule: "duplicate-name", subject: other.path, message };
    }),
  );

export const listingBudget: Rule = ({ library }) =>
  unique(library.skills.map(({ name }) => installedFor(library, name))).flatMap((listing) => {
    const skills = sortBy(listing.skills.filter(isListed), (skill) => -entryLength(skill));
    const [longest] = skills;
    const length = sum(skills.map(entryLength));
    if (!longest || length <= LISTING_CHARACTERS) return [];
    const message = `The listing of ${counted(skills.length, "skill")} has ${figure(length)} characters. Past about ${figure(LISTING_CHARACTERS)}, an agent may drop or cut descriptions. Shorten them, starting with this one, or split the library into plugins.`;
    const subject = longest.plugins[0]?.name;
    return { ...placeOf(library, longest, "description"), rule: "listing-budget", subject, message };
  });

const vocabularyOf = ({ description }: Skill): string[] => unique(wordsOf(description));

/** The cosine of two descriptions, in which a word weighs less the more skills use it. */
export const competition: Rule = ({ library }) => {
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
        subject: rival.path,
        message: `The descriptions of ${skill.name} and ${rival.name} overlap by ${percent(overlap)}, so an agent may load the wrong one. Say in each when to use it.`,
      }));
  });
};
