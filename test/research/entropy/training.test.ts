import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json, text } from "node:stream/consumers";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { openReward } from "../../../src/index.ts";
import { writeFiles } from "../../../src/report/write.ts";
import { asAnswer, completionFor, parseCompletion } from "../../../src/research/entropy/training/format.ts";
import { writeFindings } from "../../../src/research/entropy/write.ts";
import { modelServer, say } from "../../support/model-server.ts";
import { startCli, temporaryFolder } from "../../support/repository.ts";
import { clerk, filesOf, INTERFERING, openOffice, task } from "./kit.ts";

const said = (...steps) =>
  steps.map(([skill, answer]) => `<skill>${skill}</skill><answer>${answer}</answer>`).join("\n");

const VECTORS = { tax: [1, 0, 0], price: [0, 1, 0], duty: [0.8, 0.1, 0.6], weather: [0.4, 0, 0.9] };

async function embeddingServer() {
  const asked = [];
  const server = createServer(async (request, response) => {
    const { input } = (await json(request)) as { input: string[] };
    asked.push(input);
    const data = input.map((words, index) => ({ index, embedding: VECTORS[words] })).reverse();
    const isKnown = data.every(({ embedding }) => embedding);
    response.writeHead(isKnown ? 200 : 400, { "content-type": "application/json" });
    response.end(JSON.stringify(isKnown ? { model: "vectors", data } : { error: { message: "No such word." } }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { asked, env: { OPENAI_BASE_URL: `http://127.0.0.1:${server.address().port}/v1` } };
}

function rubricFile(check: object = { kind: "number", spec: { number: 21, tolerance: 0 } }) {
  const folder = temporaryFolder();
  const rubric = {
    version: 1,
    judge: "openai-compatible/judge",
    embeddings: "openai-compatible/vectors",
    skills: ["tax", "price"],
    pairs: [
      { from: "tax", to: "price", entropy: 2 },
      { from: "price", to: "tax", entropy: 1 },
    ],
    tasks: [
      { skill: "tax", prompt: "Tax?", checks: [{ kind: "contains", spec: { contains: "VAT" }, weight: 1 }] },
      { skill: "price", prompt: "Price?", checks: [{ ...check, weight: 1 }] },
    ],
    chains: [
      { id: "hard", entropy: 2, tasks: [0, 1] },
      { id: "easy", entropy: 1, tasks: [1, 0] },
    ],
  };
  writeFiles(folder, { "rubric.json": JSON.stringify(rubric) });
  return join(folder, "rubric.json");
}

async function rewarder(rubric, env) {
  const { reward, close } = await openReward({ rubric, env });
  onTestFinished(close);
  return reward;
}

test("the export is balanced, and its warm-up completions earn the whole reward", async () => {
  const unsolved = { ...task("tax", 1, 99), id: "unsolved", prompt: "Once more. Give the tax in tax-1.txt" };
  const onFiles = { ...task("tax", 1), id: "on-files", expect: { file: "tax-1.txt" } };
  const { study } = await openOffice(filesOf([unsolved, onFiles], INTERFERING));
  const findings = await study({ export: 30 });
  const { warmUp, reinforcement } = findings.training;
  expect(["low", "mid", "high"].map((one) => reinforcement.filter(({ level }) => level === one).length)).toEqual([
    10, 10, 10,
  ]);
  const isSolved = ({ prompt }) => !prompt[1].content.includes("Once more.");
  expect(warmUp.map(({ chain }) => chain)).toEqual(reinforcement.filter(isSolved).map(({ chain }) => chain));
  expect(warmUp[0].prompt[1].content).toMatch(/^Step 1: Give the \w+ in (\S+)\n\1:\n\d\d\n\nStep 2: /);
  expect(findings.report.notes.join()).toMatch(/leaves out 1 task, .*any of 1 task that did not pass/);

  const out = temporaryFolder();
  writeFindings(findings, out);
  const reward = await rewarder(join(out, "training/rubric.json"), {});
  const rewards = await Promise.all(
    warmUp.map(({ chain, completion }) => reward({ chain, completion: completion[0].content })),
  );
  expect(new Set(rewards.map((one) => one.reward))).toEqual(new Set([1]));
});

test("names match by spelling first, then by embedding down to a cosine of 0.5", async () => {
  const { asked, env } = await embeddingServer();
  const reward = await rewarder(rubricFile(), env);
  const score = (...steps) => reward({ chain: "hard", completion: said(...steps) });
  expect(await score(["Tax", "VAT"], ["price", "20"])).toMatchObject({ answerReward: 0.5, entropyReward: 1 });
  expect((await score(["price", "VAT"], ["tax", "21"])).reward).toBeCloseTo(0.7 + 0.3 * 0.5);
  expect(await score(["tax", "VAT"])).toMatchObject({ answerReward: 0.5, entropyReward: 0 });
  expect(asked).toEqual([]);
  expect(await score(["duty", "VAT"], ["price", "21"])).toMatchObject({ reward: 1, matched: ["tax", "price"] });
  expect(await score(["weather", "VAT"], ["duty", "21"])).toMatchObject({ reward: 0.7, matched: [null, "tax"] });
  expect(asked.flat().sort()).toEqual(["duty", "price", "tax", "weather"]);
});

test("only one name for each step earns the second term, and further names are not looked up", async () => {
  const { asked, env } = await embeddingServer();
  const reward = await rewarder(rubricFile(), env);
  const padded = (...names) => said(["price", "21"], ["tax", "VAT"], ...names.map((name) => [name, ""]));
  expect((await reward({ chain: "easy", completion: padded("tax", "tax") })).entropyReward).toBe(0);
  expect((await reward({ chain: "easy", completion: padded("duty", "weather") })).reward).toBe(0.7);
  expect(asked).toEqual([]);
});

test("the warm-up holds an agent's answers without its thoughts", async () => {
  const { study } = await openOffice(filesOf(), (view) => {
    const step = clerk(view);
    return step.text ? say(`<think>Easy.</think>${step.text}`) : step;
  });
  const [{ skills, completion }] = (await study({ export: 3 })).training.warmUp;
  expect(parseCompletion(completion[0].content).map(({ skill }) => skill)).toEqual(skills);
});

test("a task that was lost while exporting is not said to fail, and the run is incomplete", async () => {
  const judged = { ...task("tax", 1), id: "judged", expect: { judge: "Gives the tax." } };
  const { study } = await openOffice(filesOf([judged]), (view) => (view.tools.length ? clerk(view) : say("Hm.")));
  const { report } = await study({ export: 30 });
  expect(report.notes.join()).toContain("any of 1 task that could not be measured");
  expect([report.pairs.length, report.complete]).toEqual([6, false]);
});

test("a rubric that was saved with a byte order mark opens", async () => {
  const rubric = rubricFile();
  writeFileSync(rubric, `\ufeff${readFileSync(rubric, "utf8")}`);
  expect((await (await rewarder(rubric, {}))({ chain: "hard", completion: said(["tax", "VAT"]) })).reward).toBe(0.35);
});

test("a prose check is graded by the judge", async () => {
  const model = await modelServer(({ users }) => say(users[0].includes("euros") ? "1: PASS" : "1: FAIL"));
  const reward = await rewarder(rubricFile({ kind: "judge", spec: { judge: "Names a currency." } }), model.env);
  const score = async (answer) => (await reward({ chain: "easy", completion: said(["price", answer]) })).answerReward;
  expect([await score("21 euros"), await score("21")]).toEqual([0.5, 0]);
});

test("a rubric cannot ask for a script", async () => {
  const rubric = rubricFile({ kind: "script", spec: { script: "check.sh" } });
  await expect(openReward({ rubric })).rejects.toThrow(/rubric.json:1: .*cannot grade a completion/);
});

test("thoughts and broken tags give no answer", () => {
  const completion = `<think>${said(["a", "1"])}</think><skill>b</skill><answer>cut<skill> c </skill> <answer>3</answer>`;
  expect(parseCompletion(completion)).toEqual([
    { skill: "b", answer: "" },
    { skill: "c", answer: "3" },
  ]);
  expect(parseCompletion(`<think>Perhaps ${said(["a", "1"])}`)).toEqual([]);
});

test("whatever the warm-up takes for an answer reads back as that answer, long runs of one mark too", () => {
  const marks = fc.constantFrom("<skill>", "</skill>", "<answer>", "</answer>", "<think>", "</think>", "<", " ", "a");
  const run = fc.tuple(marks, fc.constantFrom(1, 1, 1, 20_000)).map(([mark, times]) => mark.repeat(times));
  fc.assert(
    fc.property(fc.array(run, { maxLength: 4 }), (runs) => {
      const steps = ["tax", "price"].map((skill) => ({ skill, answer: asAnswer(`${runs.join("")}.`) ?? "none" }));
      expect(parseCompletion(completionFor(steps))).toEqual(steps);
    }),
  );
});

test("the filter answers a line before the next comes, and ends on a bad one though its input is open", async () => {
  const child = startCli(".", ["reward", rubricFile()]);
  child.stdin.write(`\n${JSON.stringify({ chain: "hard", completion: said(["tax", "VAT"], ["price", "21"]) })}\n`);
  const [answer] = await once(child.stdout, "data");
  expect(JSON.parse(answer)).toMatchObject({ reward: 1 });
  child.stdin.write("{ oops\n");
  const [error, [status]] = await Promise.all([text(child.stderr), once(child, "close")]);
  expect([status, error]).toEqual([2, expect.stringMatching(/^standard input:3: This is not JSON/)]);
});

test("the filter keeps order and fields, gives null for an error, and names a bad line", async () => {
  const { env } = await embeddingServer();
  async function filter(...lines) {
    const child = startCli(".", ["reward", rubricFile()], env);
    child.stdin.end(lines.map((line) => JSON.stringify(line)).join("\r\n"));
    const [out, error, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    return { status, error, rows: out.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : [])) };
  }
  const right = {
    n: 1,
    chain: "hard",
    completion: [{ role: "assistant", content: said(["tax", "VAT\u2028"], ["price", "21"]) }],
  };
  const [scored, refused, silent] = await Promise.all([
    filter(
      right,
      { n: 2, chain: "hard", completion: said(["unheard", "VAT"]) },
      { n: 3, chain: "easy", completion: "" },
    ),
    filter(right, { chain: "other", completion: "" }),
    filter({ chain: "hard", completion: [{ role: "user", content: "Tax?" }] }),
  ]);
  expect([silent.status, silent.error]).toEqual([2, expect.stringMatching(/^standard input:1: .*"assistant"/)]);
  expect(scored).toMatchObject({
    status: 3,
    rows: [
      { n: 1, reward: 1 },
      { n: 2, reward: null, error: expect.stringContaining("No such word") },
      { n: 3, reward: 0 },
    ],
  });
  expect([refused.status, refused.error]).toEqual([2, expect.stringMatching(/^standard input:2: .*no chain "other"/)]);
});
