import { type StoredFile, textFile, textOf } from "../files.ts";
import type { Component } from "./component.ts";
import { kindOf } from "./kinds/index.ts";
import { type Library, NO_SKILLS, withFiles } from "./library.ts";

const NEUTRAL_BODY = "This skill has no further instructions.";

/** The component's file with its front matter alone. A first line that stands in for a description stays too. */
export function withNeutralBody({ files }: Library, { path, headerLines, described, body }: Component): StoredFile {
  const header = textOf(files.get(path) as StoredFile).split("\n", headerLines);
  return textFile([...header, ...(described ? [] : body.split("\n", 1)), "", NEUTRAL_BODY, ""].join("\n"));
}

/** All that an agent has before it loads anything stays as it is, instruction files and hooks included. */
export function descriptionsOnly(library: Library): Library {
  const [listed, others] = [true, false].map((onDemand) =>
    library.components.filter((component) => Boolean(kindOf(component).onDemand) === onDemand),
  ) as [Component[], Component[]];
  const kept = others.flatMap(({ kind, path, resources }) => [path, ...(kind === "manifest" ? [] : resources)]);
  const files = new Map(kept.map((path) => [path, library.files.get(path) as StoredFile]));
  for (const component of listed) files.set(component.path, withNeutralBody(library, component));
  return withFiles(library, files);
}

export type Condition = "none" | "descriptions" | "full";

export const underEachCondition = (library: Library): Record<Condition, Library> => ({
  none: NO_SKILLS,
  descriptions: descriptionsOnly(library),
  full: library,
});
