import { textFile, textOf } from "../../files.ts";
import { editHarness, sets } from "../../harness/file.ts";
import type { Rule } from "../../harness/schema.ts";
import { harnessFileIn, type Library, withHarness } from "../../library/library.ts";

/** The person's harness file with some rules added, and the library that runs under it. */
export class Draft {
  readonly library: Library;
  readonly added: readonly Rule[];
  readonly text: string;
  readonly #start: Library;
  readonly #path: string;

  constructor(start: Library, path: string, added: readonly Rule[] = []) {
    const file = harnessFileIn(start)?.file;
    const original = file ? textOf(file) : "";
    this.#start = start;
    this.#path = path;
    this.added = added;
    this.text = added.length > 0 ? editHarness(original, added) : original;
    this.library = added.length > 0 ? withHarness(start, path, textFile(this.text)) : start;
  }

  /** Undefined where the file already has a word on the first rule, which is the one that matters. */
  with(rules: readonly Rule[]): Draft | undefined {
    const fresh = rules.filter(({ path }) => !sets(this.text, path));
    return fresh[0] === rules[0] ? new Draft(this.#start, this.#path, [...this.added, ...fresh]) : undefined;
  }

  keeping(isKept: (rule: Rule) => boolean): Draft {
    return new Draft(this.#start, this.#path, this.added.filter(isKept));
  }
}
