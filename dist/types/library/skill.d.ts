import { type StoredFile } from "../files.ts";
import { type Component, type ComponentText } from "./component.ts";
import { type ParseFailure } from "./front-matter.ts";
/** A component of the kind "skill". Its path is that of its `SKILL.md`. */
export type Skill = Component;
export declare const NOT_TEXT: ParseFailure;
/** As lenient as the specification asks clients to be. Gives the reason when an agent that follows it drops the skill. */
export declare function parseSkill(path: string, text: string): ComponentText | ParseFailure;
export declare function skillNameAt(path: string): string;
/** Markdown whose front matter, and every key in it, may be absent. */
export declare const parsePrompt: (file: StoredFile, usualName: string) => ComponentText | ParseFailure;
export declare function withFirstLine(text: ComponentText): ComponentText;
/** A `SKILL.md` for the skill. JSON is YAML too, and needs no thought about quotes. */
export declare function formatSkill({ name, description, fields, body }: ComponentText): string;
/** Where a key of the front matter stands, or line 1. */
export declare const lineOfKey: (text: string, key: string) => number;
export declare function parseSkillFile(path: string, file: StoredFile): ComponentText | ParseFailure;
