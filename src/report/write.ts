import { randomUUID } from "node:crypto";
import { chmodSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { InputError, messageOf } from "../errors.ts";
import { renderComment } from "./comment.ts";
import { renderHtml } from "./html/page.ts";
import { renderJUnit } from "./junit.ts";
import type { Report } from "./schema.ts";
import { patchName } from "./wording/causes.ts";

export const asJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** `mark` tells our file from another of the same name. */
const RENDERINGS: Record<string, { render(report: Report): string; mark: RegExp }> = {
  "comment.md": { render: renderComment, mark: /^### (✅|❌|⚠️|❓) / },
  "report.html": { render: renderHtml, mark: / · regression-tax<\/title>/ },
  "junit.xml": { render: renderJUnit, mark: /^<testsuites name="regression-tax /m },
  // Last, so that whoever finds it finds the others too.
  "report.json": { render: asJson, mark: /^{\s*"version":\s*\d+,\s*"command":\s*"(check|audit)",\s*"verdict"/ },
};

const withPatches = z.object({ fixes: z.array(z.object({ patch: z.string() })) });
const withRanks = z.object({ version: z.int(), ranking: z.array(z.object({ rank: z.int(), net: z.int() })) });

/** No file takes its name before all are whole, so a full disk or a kill cuts none short and spoils no older one. */
export function writeFiles(folder: string, files: Record<string, string | Uint8Array>): void {
  const drafts = Object.entries(files).map(([name, content]) => {
    const file = join(folder, name);
    return { file, content, draft: `${file}.${randomUUID().slice(0, 8)}.tmp` };
  });
  try {
    mkdirSync(folder, { recursive: true });
    for (const { file, draft, content } of drafts) {
      writeFileSync(draft, content);
      if (existsSync(file)) chmodSync(draft, statSync(file).mode);
    }
    for (const { draft, file } of drafts) renameSync(draft, file);
  } catch (error) {
    for (const { draft } of drafts) if (existsSync(draft)) rmSync(draft);
    throw cannotWrite(folder, error);
  }
}

/** Writes every rendering, and each tested fix as `fix-N.patch`. Gives the files' names. */
export function writeReport(report: Report, folder: string): string[] {
  const files = Object.fromEntries([
    ...report.fixes.map(({ patch }, index) => [patchName(index), patch]),
    ...Object.entries(RENDERINGS).map(([name, { render }]) => [name, render(report)]),
  ]);
  removeReport(folder);
  writeFiles(folder, files);
  return Object.keys(files).sort();
}

/** Deletes an earlier report. Another's file of the same name stays, and so does a patch that was edited. */
export function removeReport(folder: string): void {
  for (const [index, { patch }] of (readJson(folder, "report.json", withPatches)?.fixes ?? []).entries()) {
    if (readText(folder, patchName(index)) === patch) removeFile(folder, patchName(index));
  }
  for (const [name, { mark }] of Object.entries(RENDERINGS).reverse()) {
    if (mark.test(readText(folder, name))) removeFile(folder, name);
  }
}

/** Deletes an earlier audit's ranking, with the report of each rank. */
export function removeRanking(folder: string): void {
  const ranks = readJson(folder, "ranking.json", withRanks)?.ranking;
  for (const { rank } of ranks ?? []) removeReport(join(folder, String(rank)));
  if (ranks) removeFile(folder, "ranking.json");
}

function readText(folder: string, name: string): string {
  try {
    return readFileSync(join(folder, name), "utf8");
  } catch {
    return "";
  }
}

function readJson<T>(folder: string, name: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.parse(JSON.parse(readText(folder, name)));
  } catch {
    return undefined;
  }
}

function removeFile(folder: string, name: string): void {
  try {
    rmSync(join(folder, name), { force: true });
  } catch (error) {
    throw cannotWrite(folder, error);
  }
}

const cannotWrite = (folder: string, error: unknown): InputError =>
  new InputError(`Cannot write to ${folder} (${messageOf(error)}). Mend that and run again; the tape is kept.`);
