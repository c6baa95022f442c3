import { refuseEmpty } from "../commands/check/comparison.ts";
import { openCommit, openWorkingTree } from "../git/revision.ts";
import type { Library } from "../library/library.ts";
import { leftOutNote, readLibrary } from "../library/read.ts";
import { readHarnesses } from "./harness.ts";
import { type Project, readProject, refuseTrackedTape } from "./project.ts";
import { librarySource } from "./sides.ts";

export interface WholeSource {
  root: string;
  /** By default, the working tree. */
  revision?: string;
  configFile: string;
  /** In place of the config's. */
  skills?: string[];
}

/** One revision with nothing to compare it to. */
export interface Whole {
  /** Its commit, or "working tree". */
  revision: string;
  project: Project;
  /** With its harness. */
  library: Library;
  /** What the library leaves out. */
  notes: string[];
}

export async function readWhole({ root, revision: name, configFile, skills }: WholeSource): Promise<Whole> {
  const revision = await (name === undefined ? openWorkingTree(root) : openCommit(root, name));
  refuseTrackedTape(revision);
  const project = await readProject(revision, configFile);
  const source = await librarySource([{ revision, project }]);
  const reading = await readLibrary(revision, { ...source, roots: skills ?? source.roots });
  const harnesses = await readHarnesses({ config: project.config, configFile, source }, { head: revision });
  const library = harnesses.equip(reading.library, "head");
  refuseEmpty([library], skills?.join(", ") ?? configFile);
  const notes = [...reading.notes, ...harnesses.notes, ...library.invalid.map(leftOutNote)];
  return { revision: revision.commit ?? "working tree", project, library, notes };
}
