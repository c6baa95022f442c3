import type { Config } from "../config/schema.ts";
import { digest } from "../digest.ts";
import type { Files } from "../files.ts";
import { type HarnessFile, harnessId } from "../harness/file.ts";
import { rulesOf } from "../harness/schema.ts";
import type { Component } from "../library/component.ts";
import { idOf, type Library } from "../library/library.ts";
import { installedForAll, shareListing } from "../library/plugins.ts";
import { skillsOf, type Task } from "../tasks/task.ts";

/** What one side of a comparison runs with. */
export interface Variant {
  library: Library;
  model: string;
  agent: Config["agent"];
  harness?: HarnessFile;
}

export const variantOf = ({ model, agent }: Config, library: Library, harness?: HarnessFile): Variant => ({
  library,
  model,
  agent,
  harness,
});

/** The files that a fix may change. */
export const filesOf = ({ library, harness }: Variant): Files =>
  harness?.file ? new Map(library.files).set(harness.path, harness.file) : library.files;

/** Numbers a comparison's trials after the first, the same whichever side is base. */
export function firstFreshTrial(a: Variant, b: Variant): number {
  // Equal sides cancel out, and a change outside the library need not hash it.
  if (a.library === b.library && a.model === b.model && harnessId(a.harness) === harnessId(b.harness)) return 1000;
  const ids = [a, b].flatMap(({ library, harness, model }) => [
    idOf(library, ...rulesOf(harness?.rules)),
    digest(model),
  ]);
  return 1000 * (1 + ids.reduce((mixed, id) => mixed ^ Number.parseInt(id.slice(0, 7), 16), 0));
}

/** What the agent gets for a task. A chain gets the plugins of all its steps' skills. */
export const listingFor = (library: Library, task: Task): Library =>
  installedForAll(library, skillsOf(task), [task.source.file, ...(task.alsoIn ?? [])]);

/** Whether a task that loads `component`'s name gets it or a copy in its listing, and not another plugin's namesake. */
export const isInstalledFor = (library: Library, task: Task, component: Component): boolean =>
  listingFor(library, task).components.some(
    (listed) => listed.name === component.name && (listed.path === component.path || shareListing(listed, component)),
  );
