import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { compare } from "../compare/compare.ts";
import { gitText } from "../git/command.ts";
import { STATE_FOLDER } from "../state.ts";
import { checkComparison } from "./check/comparison.ts";
import { EXIT, showReport, withProgress } from "./session.ts";

/** From the bundle, which lies one folder below the package's root. */
const DEMO = fileURLToPath(new URL("../fixtures/demo", import.meta.url));

/** Fixed, and deaf to the user's own git settings, so that the commits are the same on every machine. */
const GIT_ENV = {
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  ...Object.fromEntries(
    ["AUTHOR", "COMMITTER"].flatMap((role) => [
      [`GIT_${role}_NAME`, "demo"],
      [`GIT_${role}_EMAIL`, "demo@example.com"],
      [`GIT_${role}_DATE`, "2027-01-01T00:00:00Z"],
    ]),
  ),
};

/** The example's change is meant to be blocked, so only a replay that falls short is a failure. */
export async function demo({ out, record }: { out?: string; record?: boolean }): Promise<number> {
  const root = mkdtempSync(join(tmpdir(), "regression-tax-demo-"));
  try {
    await commitExample(root);
    const comparison = await checkComparison({ root, base: "HEAD~1", head: "HEAD" });
    const tape = { folder: join(DEMO, "tape"), archive: true };
    const options = { stateFolder: resolve(STATE_FOLDER), tape, replayOnly: !record };
    const report = await withProgress(options, (runner) => compare(comparison, runner));
    showReport(report, resolve(out ?? join(STATE_FOLDER, "report")));
    return report.verdict === "inconclusive" ? EXIT.inconclusive : EXIT.pass;
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

async function commitExample(root: string): Promise<void> {
  const git = (...args: string[]): Promise<string> => gitText(root, args, { env: GIT_ENV });
  await git("init", "--quiet");
  for (const side of ["base", "head"]) {
    cpSync(join(DEMO, side), root, { recursive: true });
    await git("add", "--all", "--force");
    await git("commit", "--quiet", "--message", side);
  }
}
