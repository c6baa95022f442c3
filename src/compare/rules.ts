import { readConfig } from "../config/read.ts";
import { InputError } from "../errors.ts";
import { type Revision, watched } from "../git/revision.ts";
import type { Source } from "./load.ts";
import { type Project, projectWith } from "./project.ts";

interface Rules {
  rules: Source;
  /** The project where the branch began, when base has moved on since. */
  inherited?: Source;
  /** Head's own project, unless it has no config. */
  own?: Project;
  notes: string[];
}

/** Whose config and tasks count. They are base's, unless base has none that can be used. */
export async function readRules(sides: Record<"tip" | "base" | "head", Revision>, configFile: string): Promise<Rules> {
  const { tip, base, head } = sides;
  async function attempt(revision: Revision): Promise<Project | InputError> {
    try {
      return await projectWith(await readConfig(revision, configFile), revision, configFile);
    } catch (error) {
      if (error instanceof InputError) return error;
      throw error;
    }
  }
  // Parsing the tasks is most of a free verdict's time, and most pull requests leave them alone.
  const [watchedTip, watchedBase] = [watched(tip), watched(base)];
  const onTip = await attempt(watchedTip.revision);
  const onBase = base === tip || watchedTip.agreesWith(base) ? onTip : await attempt(watchedBase.revision);
  const isAsBase = (onBase === onTip ? watchedTip : watchedBase).agreesWith(head);
  const onHead = isAsBase ? onBase : await attempt(head);
  const inherited = base === tip || onBase instanceof InputError ? undefined : { revision: base, project: onBase };

  if (onHead instanceof InputError) {
    // A branch that began before the config came, or before base mended it, did not break it.
    const isBlameless = !head.entries.has(configFile) || isAsBase;
    if (onTip instanceof InputError || !isBlameless) throw onHead;
    return { rules: { revision: tip, project: onTip }, inherited, notes: [] };
  }
  const fromHead = (project: Project, note: string): Rules => ({
    rules: { revision: head, project },
    inherited,
    own: onHead,
    notes: [note],
  });
  if (onTip instanceof InputError) {
    const why = tip.entries.has(configFile)
      ? `Base's config or tasks cannot be used (${onTip.message})`
      : `Base has no ${configFile}`;
    return fromHead(onHead, `${why}, so this run takes its config and tasks from head.`);
  }
  if (onTip.noTasks && !onHead.noTasks) {
    const project = await projectWith({ ...onTip.config, tasks: onHead.config.tasks }, head, configFile);
    return fromHead(project, "Base has no tasks, so this run takes them from head.");
  }
  return { rules: { revision: tip, project: onTip }, inherited, own: onHead, notes: [] };
}
