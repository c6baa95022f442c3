import type { Variant } from "../../episodes/variant.ts";
import { textFile, textOf } from "../../files.ts";
import { editHarness, harnessAt, sets } from "../../harness/file.ts";
import type { HarnessRule } from "../../harness/schema.ts";

/** The person's harness file with some rules added, and the variant that runs under it. */
export class HarnessDraft {
  readonly variant: Variant;
  readonly added: readonly HarnessRule[];
  readonly text: string;
  readonly #start: Variant;
  readonly #path: string;

  constructor(start: Variant, path: string, added: readonly HarnessRule[] = []) {
    const file = start.harness?.file;
    const original = file ? textOf(file) : "";
    this.#start = start;
    this.#path = path;
    this.added = added;
    this.text = added.length > 0 ? editHarness(original, added) : original;
    this.variant = added.length > 0 ? { ...start, harness: harnessAt(path, textFile(this.text)) } : start;
  }

  /** Undefined where the file already has a word on the first rule, which is the one that matters. */
  with(rules: readonly HarnessRule[]): HarnessDraft | undefined {
    const fresh = rules.filter(({ path }) => !sets(this.text, path));
    return fresh[0] === rules[0] ? new HarnessDraft(this.#start, this.#path, [...this.added, ...fresh]) : undefined;
  }

  keeping(isKept: (rule: HarnessRule) => boolean): HarnessDraft {
    return new HarnessDraft(this.#start, this.#path, this.added.filter(isKept));
  }
}
