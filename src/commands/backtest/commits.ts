import { type Comparison, changesLibrary } from "../../compare/comparison.ts";
import type { ProjectAt } from "../../compare/project.ts";
import { InputError } from "../../errors.ts";
import { gitText } from "../../git/command.ts";
import type { ObjectCache } from "../../git/revision.ts";
import { checkComparison } from "../check/comparison.ts";

/** Bounds the search in a repository where the library is a small part. */
const MOST_SEARCHED_FOR_EACH = 40;

export interface PastCommit {
  commit: string;
  subject: string;
  /** Or why the commit cannot be checked. */
  comparison: Comparison | InputError;
}

interface History {
  root: string;
  configFile: string;
  given: ProjectAt;
  count: number;
}

/** The branch's last commits that changed the library, oldest first. A merge stands for its whole pull request. */
export async function lastCommits({
  root,
  configFile,
  given,
  count,
}: History): Promise<{ commits: PastCommit[]; passedOver: number }> {
  const log = await gitText(root, [
    "log",
    "--first-parent",
    "--no-show-signature",
    `--max-count=${count * MOST_SEARCHED_FOR_EACH}`,
    "--format=%H %P%x00%s",
  ]);
  const cache: ObjectCache = new Map();
  const commits: PastCommit[] = [];
  let passedOver = 0;
  for (const line of log.split("\n")) {
    const [hashes = "", subject = ""] = line.split("\0");
    const [commit, parent] = hashes.split(" ");
    if (!commit || !parent || commits.length === count) break;
    const comparison = await checkComparison(
      { root, configFile, base: parent, head: commit, isOnBase: true },
      { given, cache },
    ).catch((error: unknown) => {
      if (error instanceof InputError) return error;
      throw error;
    });
    if (comparison instanceof InputError || concernsLibrary(comparison))
      commits.unshift({ commit, subject, comparison });
    else passedOver++;
  }
  return { commits, passedOver };
}

const concernsLibrary = (comparison: Comparison): boolean =>
  changesLibrary(comparison) || comparison.broken.length + comparison.faults.length + comparison.unseen.length > 0;
