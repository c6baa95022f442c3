import { type StoredFile, textFile, textOf } from "../files.ts";
import { installationOf, withInstallation } from "./installation.ts";
import { assembleLibrary, type Library, NO_SKILLS } from "./library.ts";

const NEUTRAL_BODY = "This skill has no further instructions.";

export function descriptionsOnly(library: Library): Library {
  const files = library.skills.map((skill): [string, StoredFile] => {
    const lines = textOf(library.files.get(skill.path) as StoredFile).split("\n", skill.headerLines);
    return [skill.path, textFile([...lines, "", NEUTRAL_BODY, ""].join("\n"))];
  });
  return assembleLibrary(withInstallation(new Map(files), installationOf(library.files)));
}

export type Condition = "none" | "descriptions" | "full";

export const underEachCondition = (library: Library): Record<Condition, Library> => ({
  none: NO_SKILLS,
  descriptions: descriptionsOnly(library),
  full: library,
});
