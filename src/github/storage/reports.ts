import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Report, reportSchema } from "../../report/schema.ts";
import type { PullRequest } from "../api.ts";
import { attempt, type JobTarget } from "../job.ts";
import { downloadTrusted, uploadFile, uploadFolder } from "./artifacts.ts";
import { type StorageAccess, subjectOf } from "./tapes.ts";

const nameOf = ({ gate }: StorageAccess, target: JobTarget): string => `${gate.slug}-report-${subjectOf(target)}`;

/** Uploads the report's folder, and its page by itself. Gives the id of the artifact to link. */
export function uploadReport(store: StorageAccess, target: JobTarget, folder: string): Promise<number | undefined> {
  return attempt(store, { what: "upload the report" }, async () => {
    const name = nameOf(store, target);
    // A single file is uploaded under its own name, which must differ from the other gates'.
    const page = join(store.stateFolder, `${name}.html`);
    copyFileSync(join(folder, "report.html"), page);
    const [id] = await Promise.all([uploadFile(page), uploadFolder(name, folder)]);
    return id;
  });
}

/** The report on the pull request's latest commit, if one is kept. */
export async function downloadReport(store: StorageAccess, pull: PullRequest): Promise<Report | undefined> {
  const folder = join(store.stateFolder, "last-report");
  const name = nameOf(store, { kind: "pull", pull, mayPay: false });
  const report = await attempt(store, { what: "fetch the report", needs: "actions: read" }, async () => {
    if (!(await downloadTrusted(store, { name, commit: pull.head, folder }))) return undefined;
    return reportSchema.parse(JSON.parse(readFileSync(join(folder, "report.json"), "utf8")));
  });
  return report?.revisions.head === pull.head ? report : undefined;
}
