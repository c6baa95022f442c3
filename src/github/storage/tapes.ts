import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { copyTape, tapeNames } from "../../models/tape-files.ts";
import { attempt, type Job, type JobTarget } from "../job.ts";
import { type ArtifactSource, downloadTrusted, uploadFolder } from "./artifacts.ts";

export type StorageAccess = ArtifactSource & Pick<Job, "gate" | "stateFolder" | "warn">;

/** Artifacts and caches are named for the pull request, so that a later push finds them. */
export function subjectOf(target: JobTarget): string {
  if (target.kind === "pull") return `pr-${target.pull.number}`;
  return target.kind === "queue" ? target.head : target.commit;
}

/** The commit that an earlier run must have had for its artifact to count. */
export const commitOf = (target: JobTarget): string => (target.kind === "pull" ? target.pull.head : subjectOf(target));

/** A command's run has the default branch's caches, which are not a pull request's to write. Nothing reads the queue's. */
export const writesCaches = (target: JobTarget): boolean =>
  target.kind === "pull" ? !target.onDefaultBranch : target.kind === "branch";

/**
 * Carries the tape between runs, in two parts. The default branch's part is in a cache that only it can write. A pull
 * request's own part is in its own cache, and in an artifact for the runs that cannot read that cache: a command's, the
 * merge queue's, and the default branch's after the merge. Whatever fails here costs calls and never changes a verdict.
 */
export class Tapes {
  /** What the run reads and records. */
  readonly folder: string;
  readonly #store: StorageAccess;
  readonly #target: JobTarget;
  #restored: string[] = [];
  #uploading?: Promise<void>;

  constructor(store: StorageAccess, target: JobTarget) {
    this.#store = store;
    this.#target = target;
    this.folder = join(store.stateFolder, "tape");
  }

  async restore(): Promise<void> {
    const store = this.#store;
    const caches = [this.#shared, ...(this.#cachesOwn ? [this.#own] : [])];
    const parts = caches.map(({ folder }) => folder);
    await Promise.all([
      ...caches.map((cache) => restoreCache(store, cache)),
      attempt(store, { what: "fetch the replies that an earlier run recorded", needs: "actions: read" }, async () => {
        for (const { subject, commit } of await this.#earlierRuns()) {
          const folder = join(store.stateFolder, `tape-${subject}`);
          await downloadTrusted(store, { name: this.#artifactOf(subject), commit, folder });
          parts.push(folder);
        }
      }),
    ]);
    // Only now, or after a cancellation the post step would save one part in the place of the whole.
    for (const folder of parts) copyTape(folder, this.folder);
    this.#restored = tapeNames(this.folder);
  }

  /** Copies what `restore` did not bring. It goes by the parts' folders, which a post step has too. */
  copyNewTo(folder: string): void {
    const { stateFolder } = this.#store;
    const parts = readdirSync(stateFolder).filter((name) => name.startsWith("tape-"));
    const restored = parts.flatMap((name) => tapeNames(join(stateFolder, name)));
    copyTape(this.folder, folder, restored);
  }

  /** Begins to upload what is recorded by now, while the run goes on. `save` replaces it. */
  uploadSoFar(): void {
    const folder = join(this.#store.stateFolder, "early-tape");
    this.#uploading ??= this.#upload(folder, () => copyTape(this.folder, folder, tapeNames(this.#shared.folder)));
  }

  async save(): Promise<void> {
    await this.#uploading;
    const target = this.#target;
    const shared = tapeNames(this.#shared.folder);
    if (tapeNames(this.folder).every((name) => shared.includes(name))) return;
    const isShared = this.#isShared;
    const cache = isShared ? this.#shared : this.#own;
    const { folder } = cache;
    if (isShared) {
      // Only the newest entry is ever read, and another push's run may have saved one since this began.
      await restoreCache(this.#store, cache);
      copyTape(folder, this.folder, shared);
    }
    // Emptied first, so that what the run pruned is gone from the cache too.
    rmSync(folder, { recursive: true, force: true });
    copyTape(this.folder, folder, isShared ? [] : shared);
    const isNew = tapeNames(folder).some((name) => !this.#restored.includes(name));
    if (isShared || (this.#cachesOwn && isNew)) await saveCache(this.#store, cache);
    if (target.kind !== "branch") await this.#upload(folder);
  }

  #upload(folder: string, fill?: () => void): Promise<void> {
    return attempt(this.#store, { what: "upload the recorded replies" }, async () => {
      fill?.();
      await uploadFolder(this.#artifactOf(subjectOf(this.#target)), folder);
    });
  }

  get #shared(): Cache {
    return this.#cache("shared", "shared");
  }

  get #own(): Cache {
    return this.#cache("own", this.#target.kind === "pull" ? subjectOf(this.#target) : "branch");
  }

  get #isShared(): boolean {
    return this.#target.kind === "branch" && this.#target.isDefault;
  }

  get #cachesOwn(): boolean {
    return writesCaches(this.#target) && !this.#isShared;
  }

  #cache(part: string, owner: string): Cache {
    const { stateFolder, gate } = this.#store;
    return { folder: join(stateFolder, `tape-${part}`), prefix: `${gate.slug}-tape-v1-${owner}-` };
  }

  #artifactOf(subject: string): string {
    return `${this.#store.gate.slug}-tape-${subject}`;
  }

  /** The pull request behind the target, and for a commit, the merge queue's run on it. */
  async #earlierRuns(): Promise<{ subject: string; commit: string }[]> {
    const target = this.#target;
    const { github } = this.#store;
    if (target.kind === "pull") return [{ subject: subjectOf(target), commit: commitOf(target) }];
    const commit = subjectOf(target);
    const pull = target.kind === "queue" ? target.pull : await github.mergedAs(commit);
    return [{ subject: commit, commit }, ...(pull ? [{ subject: `pr-${pull.number}`, commit: pull.head }] : [])];
  }
}

// The cache library reports its own failures as warnings. It is large, so a run that needs no tape never loads it.

export interface Cache {
  folder: string;
  prefix: string;
}

/** Brings the newest entry whose key begins with `prefix`. */
export const restoreCache = (job: Pick<Job, "warn">, { folder, prefix }: Cache): Promise<void> =>
  attempt(job, { what: "restore the recorded replies from the cache" }, async () => {
    const cache = await import("@actions/cache");
    mkdirSync(folder, { recursive: true });
    if (cache.isFeatureAvailable()) await cache.restoreCache([folder], prefix, [prefix]);
  });

/** An entry cannot be changed, so each gets a key of its own. */
export const saveCache = (job: Pick<Job, "warn">, { folder, prefix }: Cache): Promise<void> =>
  attempt(job, { what: "cache the recorded replies" }, async () => {
    const cache = await import("@actions/cache");
    if (cache.isFeatureAvailable()) await cache.saveCache([folder], prefix + randomUUID());
  });
