// What every real agent must do. Each has a file of its own, so that two can run side by side.
import { beforeAll, expect, test } from "vitest";
import { ADAPTERS } from "../../../src/agents/external/adapters/index.ts";
import { installRelease } from "../../../src/agents/external/install.ts";
import { textOf } from "../../../src/files.ts";
import { descriptionsOnly } from "../../../src/library/conditions.ts";
import { say } from "../../support/model-server.ts";
import { repository } from "../../support/repository.ts";
import { LINES, outcomesOf, skillFile } from "../../support/shop.ts";
import { KEY } from "../proxy/streaming-model.ts";
import { CACHE, inTurn, libraryOf, openBench, openModel, pathWith } from "./kit.ts";

import { expectFilesTakenIn } from "./taken-in-suite.ts";

const MINUTES = 60_000;
const BODY = "Each item has a sheet in {baseDir}.";
const PRICES = "skills/prices/SKILL.md";

const prices = (...lines) => skillFile("prices", 'Looks up a <price> & "quotes" it.', BODY, ...lines);

export const SHOP = libraryOf({
  [PRICES]: prices(),
  ...Object.fromEntries([..."abcdef"].map((name) => [`skills/prices/${name}.txt`, name])),
});

const LOOKALIKES = `Today's date is 2024-03-05.
Today's date: Tue Mar 05 2024
OS Version: Linux 4.19
<current_date>2024-03-05</current_date> <timezone>Asia/Tokyo</timezone>
Wall time: 3.2 seconds
Chunk ID: 17
{"chunk_id":"17"}
<file>b</file>
<file>a</file>
The end.`;

const TASKS = `- { id: tea, skill: prices, prompt: What does tea cost?, files: [tea.txt, summary.txt], expect: { number: 4 } }
- { id: quote, prompt: Quote for one hour., expect: { number: 30 } }
`;

const shopkeeper =
  ({ load, shell }) =>
  ({ text, outputs }) => {
    if (text.includes("Quote for one hour")) return say("30");
    if (outputs.length === 0 && text.includes("Looks up a")) return load("prices");
    const sheet = text.includes(LINES.grounding) && !text.includes("Use tea.txt") ? "summary.txt" : "tea.txt";
    const [, price] = new RegExp(`${sheet}:(\\d+)`).exec(outputs.join()) ?? [];
    return price ? say(`It costs ${price}.`) : shell(`grep -H . ${sheet}`);
  };

/** A whole check is slow, so one agent runs it. What it needs from each is in `agentSuite`. */
export function wholeCheck({ settings, load, shell }) {
  test("passes a harmless edit, pays only where it is loaded, and blocks a harmful one", {
    timeout: 10 * MINUTES,
  }, async () => {
    const model = await openModel(shopkeeper({ load, shell }));
    const repo = repository({
      "regression-tax.yml": JSON.stringify({ ...settings, concurrency: 2, draftTasks: false }),
      "evals/tasks.yml": TASKS,
      "evals/tea.txt": "4\n",
      "evals/summary.txt": "99\n",
      [PRICES]: prices(),
    });
    const check = (changes) => {
      repo.write(changes);
      return repo.cli(["check", "--base", "main"], { ...model.env, ...CACHE });
    };

    const harmless = await check({ [PRICES]: prices(LINES.harmless) });
    expect(harmless.status, harmless.stdout + harmless.stderr).toBe(0);
    expect(outcomesOf(harmless.report)).toEqual({ tea: "retained", quote: "retained" });

    model.requests.length = 0;
    const harmful = await check({ [PRICES]: prices(LINES.grounding) });
    expect(harmful.status, harmful.stdout + harmful.stderr).toBe(1);
    expect(harmful.report.tasks.find(({ id }) => id === "tea")).toMatchObject({
      outcome: "regression",
      cause: { mechanism: "grounding", file: PRICES, line: 7 },
    });
    // The gate may yet want to know how a task does with no skills.
    const withSkills = model.requests.filter(({ text }) => text.includes("Looks up a"));
    expect(withSkills.length).toBeGreaterThan(0);
    expect(withSkills.filter(({ text }) => text.includes("Quote for one hour")).length).toBe(0);
  });
}

/** `load` and `shell` give the agent's own tool calls, and `mention` is how a prompt names a skill. */
export function agentSuite({ settings, load, shell, mention }) {
  beforeAll(() => installRelease(ADAPTERS[settings.agent].release, { ...process.env, ...CACHE }), 10 * MINUTES);

  test("an edit to a body changes no request until the skill is loaded", async () => {
    const model = await openModel(shopkeeper({ load, shell }));
    const { run } = await openBench(settings, model);
    const task = { files: { "tea.txt": "4\n", "summary.txt": "99\n" } };
    const [base, head] = await Promise.all(
      [prices(), prices(LINES.grounding)].map((text) => run({ ...task, library: libraryOf({ [PRICES]: text }) })),
    );
    expect(base.trace).toMatchObject({ answer: "It costs 4.", loaded: ["prices"], sources: ["tea.txt"] });
    expect(head.trace).toMatchObject({ answer: "It costs 99.", loaded: ["prices"], sources: ["summary.txt"] });
    // Three calls each, of which they share the first.
    expect(model.requests).toHaveLength(5);
  });

  test("records a conversation, and replays it from another folder on another date", async () => {
    const script = inTurn(load("prices"), shell("cat tea.txt; env > seen.txt; date +%F > date.txt"), say("Which tea?"));
    const model = await openModel((view) => (view.text.includes("Green.") ? say("It costs 4.") : script(view)));
    // These zones are 26 hours apart, so they never share a date.
    const inZone = (zone) => ({ PATH: pathWith("bwrap", `TZ=${zone} exec "$REAL" "$@"`) });
    const task = { library: SHOP, files: { "tea.txt": "4\n" }, reply: "Green.", instructions: "Speak softly." };
    const first = await openBench(settings, model, { hostEnv: inZone("Etc/GMT+12") });
    const { trace, files } = await first.run(task);

    expect(trace).toMatchObject({ ending: "answered", loaded: ["prices"], sources: ["tea.txt"], crowdedOut: [] });
    expect(trace.answer).toBe("Which tea?\n\nIt costs 4.");
    expect(trace.steps.map(({ kind }) => kind)).toEqual(["user", "call", "call", "agent", "user", "agent"]);
    expect(model.requests[0].text).toContain("Speak softly.");
    expect(model.requests[0].text).not.toContain("Each item has");
    expect(model.requests.at(-1).text).toContain("Each item has a sheet in /library/skills/prices.");
    expect(JSON.stringify(model.requests[0].headers)).toContain(KEY);
    expect(textOf(files.get("seen.txt"))).not.toContain(KEY);

    const paid = model.requests.length;
    const second = await openBench(settings, model, { stateFolder: first.stateFolder, hostEnv: inZone("Etc/GMT-14") });
    const again = await second.run(task);
    expect(textOf(again.files.get("date.txt"))).not.toBe(textOf(files.get("date.txt")));
    expect(again.trace).toEqual(trace);
    expect(model.requests).toHaveLength(paid);
  });

  test("shows no body under descriptions only", async () => {
    const model = await openModel(inTurn(load("prices"), shell("grep -rh sheet /library/"), say("Done.")));
    const { trace } = await (await openBench(settings, model)).run({ library: descriptionsOnly(SHOP) });
    expect(trace.loaded).toEqual(["prices"]);
    expect(model.requests.at(-1).text).toContain("no further instructions");
    expect(model.requests.at(-1).text).not.toContain("Each item has");
  });

  test("counts a skill that the prompt names as loaded", async () => {
    const model = await openModel(() => say("Done."));
    const { trace } = await (await openBench(settings, model)).run({
      library: SHOP,
      prompt: `${mention}prices of tea`,
    });
    expect(trace.loaded).toEqual(["prices"]);
    expect(model.requests[0].text).toContain("Each item has");
  });

  test("starts with a skill loaded, and follows a project's instructions", async () => {
    const model = await openModel(() => say("Done."));
    const library = libraryOf({ [`.agents/${PRICES}`]: prices(), "AGENTS.md": "Round up.", "CLAUDE.md": "@AGENTS.md" });
    const { trace, files } = await (await openBench(settings, model)).run({ library, start: "prices" });
    expect(model.requests[0].text).toContain("Each item has");
    expect(model.requests[0].text).toContain("Round up.");
    expect(trace.takenIn).toEqual(expect.arrayContaining([`.agents/${PRICES}`, "AGENTS.md"]));
    expect([...files.keys()]).toEqual([]);
  });

  test("ends a task about loading with one call", async () => {
    const model = await openModel(inTurn(load("prices"), say("Done.")));
    const { trace } = await (await openBench(settings, model)).run({ library: SHOP, untilLoad: ["prices"] });
    expect(trace).toMatchObject({ loaded: ["prices"], ending: "answered", stoppedAtLoad: true, calls: 1 });
    expect(model.requests).toHaveLength(1);
  });

  test("tells which files it took in", () => expectFilesTakenIn({ settings, load, shell }));

  test("leaves alone a task's own words that look like what is masked", async () => {
    const model = await openModel(inTurn(shell("cat log.txt"), say("Done.")));
    const task = { prompt: LOOKALIKES, instructions: LOOKALIKES, files: { "log.txt": LOOKALIKES } };
    await (await openBench(settings, model)).run(task);
    expect(model.requests.at(-1).text.split(LOOKALIKES)).toHaveLength(4);
  });

  test("goes on to a chain's next step after running out of steps", async () => {
    const model = await openModel(({ text, outputs }) =>
      text.includes("Now stop.") ? say(`${outputs.length}`) : shell("pwd"),
    );
    const relay = { steps: [{}, {}], begin: async () => "Now stop.", finish() {} };
    const { trace } = await (await openBench(settings, model)).run({ limits: { steps: 2 }, relay });
    expect(trace.answers).toEqual(["", "2"]);
  });

  test("keeps to the task's tools", async () => {
    const model = await openModel(inTurn(load("prices"), shell("echo made > made.txt"), say("Done.")));
    const { trace, files } = await (await openBench(settings, model)).run({ library: SHOP, tools: ["Read"] });
    expect(trace).toMatchObject({ answer: "Done.", loaded: ["prices"] });
    expect([...files.keys()]).toEqual([]);
  });
}

/** More skills than a listing has room for. */
export const crowd = (length) =>
  libraryOf(
    Object.fromEntries(
      Array.from({ length }, (_, index) => [
        `skills/s${index}/SKILL.md`,
        skillFile(`s${index}`, `${"Handles one kind of paperwork. ".repeat(25)}Number ${index}.`, "Be brief."),
      ]),
    ),
  );
