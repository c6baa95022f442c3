import { posix } from "node:path";
import { InputError } from "../errors.ts";
import { textOf } from "../files.ts";
import type { Revision } from "../git/revision.ts";
import { indexPaths, isWithin, joined } from "../paths.ts";
import { figure } from "../words.ts";

/** Linux gives up at the same number. */
const MOST_HOPS = 40;
/** A few links to folders of links can stand for any number of files. */
const MOST_LINKED_FILES = 100_000;

const FAULTS = {
  outside: "it is a link out of the repository",
  dangling: "it is a link to nothing",
  loop: "it is a link that leads back to itself",
};

/** A revision's files as a checkout would show them. Links are resolved among git's entries, never on the disk. */
export interface Tree {
  /** Where a file or folder really is. Undefined when there is none. */
  locate(path: string): string | undefined;
  /** The file at `path`, or the files under it: each path as it is seen, and where its content is. */
  filesAt(path: string): Map<string, string>;
  /** Links that cannot be followed, with the reason. Loops through a folder are added as they are met. */
  badLinks: Map<string, string>;
  hasLinks: boolean;
}

export async function openTree(revision: Revision): Promise<Tree> {
  const { entries } = revision;
  const links = await revision.read([...entries.keys()].filter((path) => entries.get(path)?.kind === "link"));
  const under = indexPaths(entries.keys());
  const badLinks = new Map<string, string>();

  function follow(path: string): { real: string; fault?: undefined } | { real?: undefined; fault: string } {
    if (entries.has(path) && !links.has(path)) return { real: path };
    const done: string[] = [];
    const left = path.split("/");
    let hops = 0;
    for (let name = left.shift(); name !== undefined; name = left.shift()) {
      if (name === "" || name === ".") continue;
      if (name === "..") {
        if (done.pop() === undefined) return { fault: FAULTS.outside };
        continue;
      }
      const link = links.get([...done, name].join("/"));
      if (!link) done.push(name);
      else if (++hops > MOST_HOPS) return { fault: FAULTS.loop };
      else if (/^(\/|[A-Za-z]:[\\/])/.test(textOf(link))) return { fault: FAULTS.outside };
      else left.unshift(...textOf(link).split("/"));
    }
    const real = done.join("/") || ".";
    return entries.has(real) || under(real).length > 0 ? { real } : { fault: FAULTS.dangling };
  }

  function filesAt(start: string): Map<string, string> {
    const found = new Map<string, string>();
    let linked = 0;
    function visit(seen: string, real: string, through: readonly string[]): void {
      const paths = entries.has(real) ? [real] : under(real);
      if (through.length > 0) linked += paths.length;
      if (linked > MOST_LINKED_FILES) {
        const most = figure(MOST_LINKED_FILES);
        throw new InputError(`${through[0]}: links lead to over ${most} files. Remove it, or narrow "skills:".`);
      }
      for (const path of paths) {
        const shown = seen === real ? path : joined(seen, path.slice(real.length));
        if (!links.has(path)) found.set(shown, path);
        else {
          const target = follow(path).real;
          if (target === undefined) continue;
          const chain = [...through, path];
          if (chain.some((link) => isWithin(posix.dirname(link), target))) badLinks.set(path, FAULTS.loop);
          else visit(shown, target, chain);
        }
      }
    }
    const { real } = follow(start);
    if (real !== undefined) visit(start, real, []);
    return found;
  }

  for (const path of links.keys()) {
    const { fault } = follow(path);
    if (fault) badLinks.set(path, fault);
  }
  return { locate: (path) => follow(path).real, filesAt, badLinks, hasLinks: links.size > 0 };
}
