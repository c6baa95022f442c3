import { expect, test } from "vitest";
import { DEFAULT_REPLY, endsOnQuestion } from "../../../src/agents/dialogue.ts";
import { say, use } from "../../support/model-server.ts";
import { runTasks } from "../../tasks/kit.ts";

test.each([
  ["Which year?\n", true],
  ["1. Who?\n2. **Which year?**", true],
  ["Which year? (e.g. 2021)", true],
  ["哪一年？", true],
  ["Which year? I took 2021.", false],
  ["```\ncolou?r?\n```", false],
  ["", false],
])("%j ends on a question: %s", (answer, expected) => {
  expect(endsOnQuestion(answer)).toBe(expected);
});

test("an agent that asks gets one reply, and the whole conversation is graded", async () => {
  const turns = {
    asks: ["Which year?", "Duty"],
    own: ["Which year?", "Which month?", "Never reached"],
    polite: ["It is 152. Anything else?", "Glad to help."],
    refused: ["Which year?", "Duty"],
    plain: ["It is 152.", "Never reached"],
  };
  const { results, model } = await runTasks(
    [
      { id: "asks", prompt: "asks", expect: [{ exact: "Duty" }, { contains: "Which year" }] },
      { id: "own", prompt: "own", reply: "2021", expect: { contains: "month" } },
      { id: "polite", prompt: "polite", expect: { number: 152 } },
      { id: "refused", prompt: "refused", reply: false, expect: { contains: "Duty" } },
      { id: "plain", prompt: "plain", expect: { number: 152 } },
    ],
    ({ users }) => say(turns[users[0]][users.length - 1]),
  );
  expect(results).toEqual({ asks: [1, 1], own: [1], polite: [1], refused: [0], plain: [1] });
  const later = model.requests.filter(({ users }) => users.length > 1).map(({ users }) => users.join("|"));
  expect(new Set(later)).toEqual(new Set([`asks|${DEFAULT_REPLY}`, "own|2021", `polite|${DEFAULT_REPLY}`]));
});

test("a task's own tools, limits, instructions and set-up are honoured", async () => {
  const read = { prompt: "cat made.txt", expect: { contains: "quince" } };
  const setup = "echo quince > made.txt";
  const { results, model } = await runTasks(
    [
      { id: "set up", ...read, setup },
      { id: "no shell", ...read, setup, tools: ["Read"], instructions: "Only read." },
      { id: "one step", ...read, setup, limits: { steps: 1 } },
      { id: "bad set-up", ...read, setup: "echo no disk; exit 4" },
    ],
    ({ users, outputs }) =>
      outputs.length === 0 ? use("bash", { command: users[0].split("\n")[0] }) : say(outputs[0]),
  );
  expect(results).toEqual({
    "set up": [1],
    "no shell": [0],
    "one step": [0],
    "bad set-up": "The task's set-up exits with 4: no disk",
  });
  const offered = model.requests.filter(({ system }) => system.includes("Only read.")).map(({ tools }) => tools.join());
  // With no skills there is no `skill` tool.
  expect(new Set(offered).add("read_file")).toEqual(new Set(["skill,read_file", "read_file"]));
});
