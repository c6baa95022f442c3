// Release 0.1.0 wrote the files in version-1/, with a scripted model. They are never written anew.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { check } from "../../src/index.ts";
import { reportSchema } from "../../src/report/schema.ts";
import { modelServer, refuse } from "../support/model-server.ts";
import { repository, runCli, temporaryFolder } from "../support/repository.ts";
import { BASE, CHANGE } from "./project.ts";

const FOLDER = join(import.meta.dirname, "version-1");
const stored = (name) => readFileSync(join(FOLDER, name), "utf8");

test("a tape, a pin and a harness file of version 1 give their verdict with no call for the sample, with each provider", async () => {
  // A reply expires, so this is the day after the recording.
  vi.setSystemTime("2027-01-03");
  onTestFinished(() => void vi.useRealTimers());
  const own = ["regression-tax.lock", "regression-tax.harness.yml"].map((name) => [name, stored(name)]);
  const { root, write } = repository({ ...BASE, ...Object.fromEntries(own) });
  write(CHANGE);
  const stateFolder = temporaryFolder();
  cpSync(join(FOLDER, "tape"), join(stateFolder, "tape"), { recursive: true });
  const asked = [];
  const model = await modelServer(({ users }) => asked.push(users[0]) && refuse(400));

  const { verdict, tasks } = await check({ root, base: "main", stateFolder, env: model.env });
  // That release never asked the tasks outside the sample which skill they load.
  expect([verdict, asked.filter((prompt) => /elm|fig/.test(prompt))]).toEqual(["pass", []]);
  expect(tasks.map(({ outcome }) => outcome)).toEqual(Array(6).fill("retained"));
});

test("a report of version 1 opens whole, and is explained", async () => {
  // Under this name, no formatter rewrites it.
  const text = stored("report.json.txt");
  const report = JSON.parse(text);
  expect(reportSchema.parse(report)).toMatchObject(report);
  const { root } = repository({ "report.json": text });
  const { status, stdout } = await runCli(root, ["explain", report.tasks[0].id, "--out", "."]);
  expect([status, stdout]).toEqual([0, expect.stringMatching(/Method.*Count it twice/s)]);
});
