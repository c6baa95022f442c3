import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { Shard, ShardSpending } from "../../compare/shards.ts";
import { range } from "../../lists.ts";
import { copyTape, tapeNames } from "../../models/tape-files.ts";
import { asJson, writeFiles } from "../../report/write.ts";
import { attempt, type JobTarget } from "../job.ts";
import { downloadOwn, downloadTrusted, listOwn, uploadFolder } from "./artifacts.ts";
import {
  type Cache,
  commitOf,
  restoreCache,
  type StorageAccess,
  saveCache,
  subjectOf,
  Tapes,
  writesCaches,
} from "./tapes.ts";

const BILL_FILE = "shard.json";
const billSchema = z.object({
  version: z.literal(1),
  paidCalls: z.int(),
  tokens: z.number(),
  dollars: z.number(),
  unpriced: z.array(z.string()).optional(),
});

/** Where a shard's own part of the tape is kept: a cache, and an artifact of this name. */
function placeOf(
  { gate, stateFolder }: StorageAccess,
  target: JobTarget,
  { index, count }: Shard,
): Cache & { name: string } {
  const prefix = `${gate.slug}-shard-${index}-of-${count}-`;
  return { prefix, folder: join(stateFolder, prefix), name: prefix + subjectOf(target) };
}

/** The usual tapes, and this shard's from an earlier run, which no job has joined to them if that run was cancelled. */
export async function restoreShard(store: StorageAccess, target: JobTarget, shard: Shard): Promise<void> {
  const tapes = new Tapes(store, target);
  const place = placeOf(store, target, shard);
  await Promise.all([tapes.restore(), restoreCache(store, place)]);
  await attempt(store, { what: "fetch the replies that this shard recorded earlier", needs: "actions: read" }, () =>
    downloadTrusted(store, { ...place, commit: commitOf(target) }),
  );
  copyTape(place.folder, tapes.folder);
}

/** A shard that did not finish has no bill. */
export async function saveShard(
  store: StorageAccess,
  target: JobTarget,
  shard: Shard,
  bill?: ShardSpending,
): Promise<void> {
  const place = placeOf(store, target, shard);
  rmSync(place.folder, { recursive: true, force: true });
  new Tapes(store, target).copyNewTo(place.folder);
  const hasTape = tapeNames(place.folder).length > 0;
  if (hasTape && writesCaches(target)) await saveCache(store, place);
  if (bill) writeFiles(place.folder, { [BILL_FILE]: asJson({ version: 1, ...bill }) });
  if (bill || hasTape) await uploadFolder(place.name, place.folder);
}

/** Joins the tapes of this run's shards to `tapes`. Gives what each paid, and undefined for one that did not finish. */
export async function joinShards(
  store: StorageAccess,
  target: JobTarget,
  count: number,
  tapes: Tapes,
): Promise<(ShardSpending | undefined)[]> {
  const uploaded = await attempt(store, { what: "list the shards" }, listOwn);
  const joinOne = async (id: number, folder: string): Promise<ShardSpending | undefined> => {
    await downloadOwn(id, folder);
    copyTape(folder, tapes.folder);
    const file = join(folder, BILL_FILE);
    return existsSync(file) ? billSchema.parse(JSON.parse(readFileSync(file, "utf8"))) : undefined;
  };
  const bills = range(count).map((index) => {
    const { name, folder } = placeOf(store, target, { index: index + 1, count });
    const id = uploaded?.get(name);
    return id === undefined ? undefined : attempt(store, { what: `fetch ${name}` }, () => joinOne(id, folder));
  });
  return Promise.all(bills);
}
