import { posix } from "node:path";
import { textOf } from "../../files.ts";
import { isObject, lineAt } from "../../library/json.ts";
import { kindOf } from "../../library/kinds/index.ts";
import { ofKind } from "../../library/library.ts";
import type { Skill } from "../../library/skill.ts";
import { clipped, figure } from "../../words.ts";
import { type LintFinding, type LintRule, placeOf, sourceOf, textAt } from "../rule.ts";

const MOST_CHARACTERS = { name: 64, description: 1024, compatibility: 500 };

/** Letters of any script that are not capitals. */
const NAME = /^[\p{Ll}\p{Lo}\p{M}\p{Nd}]+(-[\p{Ll}\p{Lo}\p{M}\p{Nd}]+)*$/u;

const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];

type Breach = [key: string, subject: string, message: string | false];

function breachesOf({ name, named, described, description, folder, fields }: Skill): Breach[] {
  const home = posix.basename(folder);
  const texts: Record<string, unknown> = { name, description, compatibility: fields.compatibility };
  const lengths = Object.entries(MOST_CHARACTERS).map(([key, most]): Breach => {
    const { length } = [...String(texts[key] ?? "")];
    const message = `"${key}" has ${figure(length)} characters, and the specification allows ${figure(most)}. Shorten it.`;
    return [key, `${key} length`, length > most && message];
  });
  const { metadata = {} } = fields;
  const isMap = typeof metadata === "object" && !Array.isArray(metadata);
  const notText = ["license", "compatibility"].filter((key) => fields[key] && typeof fields[key] === "object");
  return [
    ["name", "name missing", !named && `The skill has no name. Add "name: ${name}".`],
    [
      "name",
      "name form",
      named &&
        !NAME.test(name) &&
        `The name "${name}" may have only lower-case letters, digits and single inner hyphens.`,
    ],
    [
      "name",
      "name folder",
      named &&
        folder !== "." &&
        name.normalize("NFKC") !== home.normalize("NFKC") &&
        `The name "${name}" is not the folder's, "${home}". Make them equal.`,
    ],
    [
      "description",
      "description missing",
      !described &&
        "The skill has no description, so Claude Code lists its first line. Say what it does and when to use it.",
    ],
    ...lengths,
    [
      "allowed-tools",
      "allowed-tools",
      isObject(fields["allowed-tools"]) &&
        `"allowed-tools" must be text. Write the tools' names with spaces between them.`,
    ],
    ["metadata", "metadata", !isMap && `"metadata" must be a map. Write it as indented "key: value" lines.`],
    ...notText.map((key): Breach => [key, key, `"${key}" must be text. Write it as one sentence.`]),
  ];
}

export const specification: LintRule = ({ library }, components) =>
  ofKind({ components }, "skill").flatMap((skill) =>
    breachesOf(skill).flatMap(([key, subject, breach]): LintFinding[] => {
      if (!breach) return [];
      const isDropped = key === "name" || key === "description";
      const message = isDropped ? `${breach} Some agents drop this skill.` : breach;
      return [
        {
          ...placeOf(library, skill, key),
          rule: "specification",
          level: isDropped ? "fault" : "advice",
          subject,
          message,
        },
      ];
    }),
  );

/** What this tool reads and a stricter agent does not. */
export const fragileFrontMatter: LintRule = ({ library }, components) =>
  ofKind({ components }, "skill").flatMap((skill) => {
    const file = sourceOf(library, skill);
    const text = textOf(file);
    const finding = (subject: string, message: string): LintFinding => ({
      ...placeOf(library, skill, subject),
      rule: "front-matter",
      level: "fault",
      subject,
      message,
    });
    const findings = skill.repaired.map((key) =>
      finding(
        key,
        `"${key}" is not valid YAML, because of an unquoted colon or symbol, so some agents drop this skill. Put the value in quotes.`,
      ),
    );
    if (skill.headerLines === 0) return findings;
    if (!text.startsWith("---") || BYTE_ORDER_MARK.every((byte, index) => file.bytes[index] === byte)) {
      const before = text.startsWith("---") ? "A byte order mark" : "Blank space";
      findings.push(finding("---", `${before} comes before the first ---, so some agents drop this skill. Remove it.`));
    }
    const cut = /^description:[ \t]+[^"'|>#\s][^\n]*?[ \t](#\S[^\n]*)/m.exec(text)?.[1]?.trim();
    if (cut && skill.comments.includes(cut)) {
      findings.push(finding("description", `YAML takes "${cut}" for a comment. Put the description in quotes.`));
    }
    return findings;
  });

/** Claude Code looks for these forms everywhere, in examples and code blocks too. */
const RUNS_ON_LOADING = /(?<=^|\s)!`([^`]+)`|```!\s*([\s\S]*?)```/g;

export const commandsOnLoading: LintRule = ({ library }, components) =>
  components
    .filter((component) => kindOf(component).onDemand && component.kind !== "subagent")
    .flatMap(({ kind, path, fields }) => {
      // A command that asks for the shell means to run it.
      const level = kind === "command" && String(fields["allowed-tools"]).includes("Bash") ? "advice" : "fault";
      const text = textAt(library, path);
      return [...text.matchAll(RUNS_ON_LOADING)].map(({ 1: inline, 2: block, index }): LintFinding => {
        const subject = (inline ?? block ?? "").trim().replace(/\s+/g, " ");
        const message = `Claude Code runs "${clipped(subject, 80)}" in a shell whenever it loads this ${kind}, and the load fails if that does. If it is only an example, take the "!" away from the backtick.`;
        return { file: path, line: lineAt(text, index), rule: "runs-on-loading", level, subject, message };
      });
    });
