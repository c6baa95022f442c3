import { once } from "node:events";
import { appendFileSync, cpSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { digest } from "../../src/digest.ts";
import { NO_USAGE } from "../../src/models/model.ts";
import { Tape } from "../../src/models/tape.ts";
import { pruneTape } from "../../src/models/tape-files.ts";
import { startCli, temporaryFolder } from "../support/repository.ts";
import { HARMFUL, openShop, shopkeeper } from "../support/shop.ts";

const DAY = 24 * 3600 * 1000;
const reply = (text) => ({ text, model: "m-1", usage: NO_USAGE });

function record(folder, ...texts) {
  const tape = new Tape({ folder });
  for (const text of texts) tape.record("m", digest(text), reply(text));
  tape.close();
  return join(folder, readdirSync(folder).sort().at(-1));
}

const found = (folder, text, archive = false) => new Tape({ folder, archive }).find("m", digest(text));

test("a tape cut off at any byte gives its whole lines and nothing wrong", () => {
  const folder = temporaryFolder();
  const texts = ["one\ntwo", "ünï\u2028code", '"}'];
  const file = record(folder, ...texts);
  const bytes = readFileSync(file);
  fc.assert(
    fc.property(fc.nat(bytes.length), (length) => {
      writeFileSync(file, bytes.subarray(0, length));
      const whole = bytes.subarray(0, length).filter((byte) => byte === 10).length - 1;
      expect(texts.map((text) => found(folder, text))).toEqual(
        texts.map((text, index) => (index < whole ? reply(text) : undefined)),
      );
    }),
  );
});

test("a damaged line is a miss, and a foreign or later file is refused by name", () => {
  const folder = temporaryFolder();
  appendFileSync(record(folder, "kept"), `{"key":"${digest("torn")}","time\n`);
  expect([found(folder, "kept"), found(folder, "torn")]).toEqual([reply("kept"), undefined]);
  writeFileSync(join(folder, "x.jsonl"), '{"format":"regression-tax-tape","version":2}\n');
  expect(() => found(folder, "kept")).toThrow(/x\.jsonl is a tape from a later release/);
  writeFileSync(join(folder, "x.jsonl"), "{}");
  expect(() => found(folder, "kept")).toThrow(/x\.jsonl is not a regression-tax tape/);
});

test("a line that was altered is a miss, and one with no sum is taken as it is", () => {
  const folder = temporaryFolder();
  const file = record(folder, "plain", "It costs 4.");
  const written = readFileSync(file, "utf8");
  writeFileSync(file, written.replace(/,"sum":"\w+"/, "").replace("costs 4", "costs 5"));
  expect([found(folder, "plain"), found(folder, "It costs 4.")]).toEqual([reply("plain"), undefined]);
});

test("a tape that an editor saved again is read, and one that a power cut left blank is passed over", () => {
  const folder = temporaryFolder();
  const file = record(folder, "kept");
  writeFileSync(file, `\ufeff${readFileSync(file, "utf8").replaceAll("\n", "\r\n")}`);
  writeFileSync(join(folder, "blank.jsonl"), Buffer.alloc(4096));
  expect(found(folder, "kept")).toEqual(reply("kept"));
});

test("tapes join by copying their files", () => {
  const [a, b] = [temporaryFolder(), temporaryFolder()];
  record(a, "first");
  record(b, "second");
  cpSync(b, a, { recursive: true });
  expect([found(a, "first"), found(a, "second")]).toEqual([reply("first"), reply("second")]);
});

test("a reply expires after 30 days, except on an archive", () => {
  const folder = temporaryFolder();
  record(folder, "old");
  vi.setSystemTime(Date.now() + 31 * DAY);
  onTestFinished(() => vi.useRealTimers());
  expect([found(folder, "old"), found(folder, "old", true)]).toEqual([undefined, reply("old")]);
});

test("pruning deletes expired files, then the oldest until the rest fit", () => {
  const folder = temporaryFolder();
  for (const name of ["1", "2", "3", "4"]) writeFileSync(join(folder, `${name}.jsonl`), "x".repeat(100));
  utimesSync(join(folder, "3.jsonl"), 0, 0);
  pruneTape(folder, DAY, 350);
  expect(readdirSync(folder).sort()).toEqual(["2.jsonl", "4.jsonl"]);
});

test("Ctrl-C says how to resume, and that pays again only for the calls in flight", async () => {
  const whole = await openShop({ changes: HARMFUL });
  const expected = (await whole.check()).report;

  const { model, repo, check } = await openShop({ changes: HARMFUL });
  const child = startCli(repo.root, ["check", "--base", "main"], model.env);
  model.script = (view) => {
    if (model.attempts === 90) child.kill("SIGINT");
    return shopkeeper(view);
  };
  const [stderr, [, signal]] = await Promise.all([text(child.stderr), once(child, "close")]);
  expect([signal, stderr]).toEqual(["SIGINT", expect.stringMatching(/on the tape.*same command resumes/)]);
  expect((await check()).report.tasks).toEqual(expected.tasks);
  expect(model.requests.length).toBeLessThanOrEqual(whole.model.requests.length + 8);
});
