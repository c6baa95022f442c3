import { appendFileSync, cpSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { digest } from "../../src/digest.ts";
import { range } from "../../src/lists.ts";
import { NO_USAGE } from "../../src/models/model.ts";
import { Tape } from "../../src/models/tape.ts";
import { pruneTape, readTapeLines } from "../../src/models/tape-files.ts";
import { modelServer, say } from "../support/model-server.ts";
import { temporaryFolder } from "../support/repository.ts";
import { openGateway, PROTOCOL_NAMES } from "./kit.ts";

const DAY = 24 * 3600 * 1000;
const reply = (text) => ({ text, model: "m-1", usage: NO_USAGE });

function record(folder, ...texts) {
  const tape = new Tape({ folder });
  for (const text of texts) tape.record({ name: "m" }, digest(text), reply(text));
  tape.close();
  return join(folder, readdirSync(folder).sort().at(-1));
}

const found = (folder, text, archive = false) => new Tape({ folder, archive }).find({ name: "m" }, digest(text));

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
  pruneTape(folder, [], DAY, 250);
  expect(readdirSync(folder).sort()).toEqual(["2.jsonl", "4.jsonl"]);
});

test("pruning keeps the file that a run has used, though it is the oldest", () => {
  const folder = temporaryFolder();
  const [used, unused] = [record(folder, "used"), record(temporaryFolder(), "unused")];
  cpSync(unused, join(folder, "newer.jsonl"));
  utimesSync(used, new Date(Date.now() - 2 * DAY), new Date(Date.now() - 2 * DAY));
  utimesSync(join(folder, "newer.jsonl"), new Date(Date.now() - DAY), new Date(Date.now() - DAY));
  const tape = new Tape({ folder });
  tape.find({ name: "m" }, digest("used"));
  tape.close();
  pruneTape(folder, [], 0, readFileSync(unused).length + 10);
  expect([found(folder, "used"), found(folder, "unused")]).toEqual([reply("used"), undefined]);
});

test("replies that were just used outlive a file that has to go", () => {
  const folder = temporaryFolder();
  record(folder, "used", "unused");
  pruneTape(folder, [...readTapeLines(folder)].slice(0, 1), 0, 10);
  expect([found(folder, "used"), found(folder, "unused")]).toEqual([reply("used"), undefined]);
});

test("each server's replies replay for it alone, and for a run that has no address", async () => {
  const [one, other] = [await modelServer(() => say("one")), await modelServer(() => say("other"))];
  const folder = temporaryFolder();
  const answers = [];
  for (const env of [one.env, other.env, one.env, other.env, {}])
    answers.push((await openGateway("openai-compatible/m", env, { folder }).ask()).text);
  expect(answers).toEqual(["one", "other", "one", "other", expect.stringMatching(/one|other/)]);
  expect([one.attempts, other.attempts]).toEqual([1, 1]);
});

test.each(PROTOCOL_NAMES)("an empty reply from %s holds for its run alone", async (provider) => {
  const model = await modelServer(() => say(" "));
  const { ask, folder } = openGateway(`${provider}/m`, model.env);
  await ask();
  await ask();
  expect(model.attempts).toBe(1);
  model.script = () => say("Four.");
  expect(await openGateway(`${provider}/m`, model.env, { folder }).ask()).toMatchObject({ text: "Four." });
});

test("an empty reply that an earlier release recorded is asked again", async () => {
  const model = await modelServer(() => say("Four."));
  const { ask, folder } = openGateway("openai-compatible/m", model.env);
  await ask();
  const file = join(folder, readdirSync(folder)[0]);
  writeFileSync(
    file,
    readFileSync(file, "utf8")
      .replace(/,"(sum|server)":"\w+"/g, "")
      .replace("Four.", ""),
  );
  expect(await openGateway("openai-compatible/m", model.env, { folder }).ask()).toMatchObject({ text: "Four." });
});

test("under the default limit, a reply from the earlier default replays unless that cut it", async () => {
  const model = await modelServer(({ users, body }) => ({
    text: `${body.max_tokens}`,
    fields: users[0] === "long" && { usage: { prompt_tokens: 9, completion_tokens: Math.min(body.max_tokens, 9000) } },
  }));
  const folder = temporaryFolder();
  async function answers(options) {
    const { ask } = openGateway("openai-compatible/m", model.env, { folder, ...options });
    const replies = await Promise.all(["short", "long"].map((text) => ask({ messages: [{ role: "user", text }] })));
    return replies.map(({ text }) => text);
  }
  for (const _ of range(2)) {
    expect(await answers({ outputTokens: 8192 })).toEqual(["8192", "8192"]);
    expect(await answers({})).toEqual(["8192", "16000"]);
  }
  expect(model.attempts).toBe(3);
});
