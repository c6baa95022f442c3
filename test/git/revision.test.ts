import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { prepare, summary } from "../library/kit.ts";
import { repository, temporaryFolder } from "../support/repository.ts";
import { HARMLESS, LINES, STOCK, shopFiles, stock } from "../support/shop.ts";

const SCRIPT = "skills/prices/run.sh";

test("a script that is edited on Windows keeps the mode and the line ends that git would commit", async () => {
  const repo = repository(shopFiles({ [SCRIPT]: "#!/bin/sh\n" }));
  chmodSync(join(repo.root, SCRIPT), 0o755);
  repo.commit();
  repo.git("config", "core.fileMode", "false");
  repo.git("config", "core.autocrlf", "true");
  chmodSync(join(repo.root, SCRIPT), 0o644);
  repo.write({ [SCRIPT]: "#!/bin/sh\r\n# A note.\r\n" });
  const { head } = await prepare(repo);
  repo.commit();
  expect(head.files.get(SCRIPT)).toEqual((await prepare(repo, { head: "main" })).head.files.get(SCRIPT));
  expect(head.files.get(SCRIPT).executable).toBe(true);
});

test("a shallow clone that hides the branch point is refused, unless head is a merge into base", async () => {
  const repo = repository(shopFiles());
  repo.git("switch", "-c", "topic");
  repo.commit(HARMLESS);
  repo.git("switch", "main");
  repo.commit({ [STOCK]: stock({ lines: [LINES.gain] }) });
  repo.git("switch", "-c", "merge");
  repo.git("merge", "--no-edit", "topic");
  const root = temporaryFolder();
  repo.git("clone", "--depth=1", "--no-single-branch", `file://${repo.root}`, root);
  const against = (head) => prepare({ root }, { base: "origin/main", head });
  await expect(against("origin/topic")).rejects.toThrow("git fetch --unshallow");
  expect(summary((await against("origin/merge")).changes)).toEqual(["edited prices"]);
});
