import { isBinary, type StoredFile, textOf } from "../files.ts";
import type { Component } from "../library/component.ts";
import type { Library } from "../library/library.ts";
import type { LibraryReading } from "../library/read.ts";
import { lineOfKey } from "../library/skill.ts";
import { groupBy } from "../lists.ts";
import type { Task } from "../tasks/task.ts";

export interface LintFinding {
  file: string;
  line: number;
  rule: string;
  message: string;
  /**
   * An `error` keeps an agent from installing or reading a component. A `fault` breaks a part of one, or breaks it for
   * some agents. All else is `advice`.
   */
  level: "error" | "fault" | "advice";
  /** What in the file it is about. With the rule, it identifies a finding whose line and figures have moved. */
  subject?: string;
}

/** A library as it was read, with what the config says about it. */
export interface LintSubject extends Omit<LibraryReading, "notes"> {
  tasks: readonly Task[];
  /** As the config names it. The size of the listing depends on it. */
  model?: string;
  /** Only one folder of the library was read. */
  isPartial?: boolean;
}

/** `components` are those that rules about a single component look at. */
export type LintRule = (subject: LintSubject, components: readonly Component[]) => LintFinding[];

export const firstOfEach = (findings: readonly LintFinding[], key: (finding: LintFinding) => unknown): LintFinding[] =>
  [...groupBy(findings, key).values()].map(([first]) => first as LintFinding);

export const sourceOf = (library: Library, { path }: { path: string }): StoredFile =>
  library.files.get(path) as StoredFile;

export function textAt({ files }: Library, path: string): string {
  const file = files.get(path);
  return file && !isBinary(file) ? textOf(file) : "";
}

/** Where a key of the component's front matter stands. */
export const placeOf = (library: Library, { path }: Component, key: string): Pick<LintFinding, "file" | "line"> => ({
  file: path,
  line: lineOfKey(textAt(library, path), key),
});

/** The first line that holds `words`, or line 1. */
export const lineHolding = (text: string, words: string): number =>
  text.split("\n").findIndex((line) => line.includes(words)) + 1 || 1;
