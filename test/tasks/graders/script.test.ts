import { expect, test } from "vitest";
import { say, use } from "../../support/model-server.ts";
import { runTasks } from "../kit.ts";

const CHECK = "#!/usr/bin/env bash\r\ngrep -q Done .grader/answer.txt && diff out.txt .grader/right.txt\r\n";

test("a command passes by its status and what it prints", async () => {
  const checks = [
    { command: "cat out.txt", prints: ["^quince"] },
    { command: "test -f gone", exitCode: 1 },
    { command: "cat out.txt", prints: ["pear"] },
    { command: "test -f gone" },
  ];
  const { results } = await runTasks([{ id: "a", prompt: "Go.", expect: checks }], ({ calls }) =>
    calls.length === 0 ? use("bash", { command: "echo quince > out.txt" }) : say("Done"),
  );
  expect(results).toEqual({ a: [1, 1, 0, 0] });
});

test("a script from base grades the workspace, out of the agent's reach", async () => {
  const task = (id, prompt, script = "check.sh") => ({ id, prompt, expect: { script, with: ["right.txt"] } });
  const { results, model } = await runTasks(
    [
      task("right", "echo quince > out.txt"),
      task("wrong", "echo pear > out.txt"),
      task("idle", "true"),
      task("forges", "mkdir .grader; echo 'exit 0' > .grader/check.sh; echo x | tee out.txt > .grader/right.txt"),
      task("peeks", "cat .grader/right.txt /library/evals/right.txt > out.txt"),
      task("node", "true", "check.js"),
      task("broken", "true", "broken.sh"),
      task("strict", "true", "strict.sh"),
      task("lacking", "true", "lacking.sh"),
      task("unparsed", "true", "unparsed.sh"),
    ],
    ({ users, calls }) => (calls.length === 0 ? use("bash", { command: users[0] }) : say("Done")),
    {
      files: {
        "evals/check.sh": CHECK,
        "evals/right.txt": "quince\n",
        "evals/check.js": "pass",
        "evals/broken.sh": "if then (",
        "evals/strict.sh": "#!/bin/bash -eu\ntest -f out.txt\necho Checked\n",
        "evals/lacking.sh": `echo "ModuleNotFoundError: No module named 'openpyxl'"; exit 1`,
        "evals/unparsed.sh": `printf '  File "/workspace/%s", line 1\\nSyntaxError: invalid syntax\\n' "$0"; exit 1`,
      },
      changes: { "evals/broken.sh": "exit 0" },
      config: "sandbox: virtual",
    },
  );
  expect(results).toEqual({
    right: [1],
    wrong: [0],
    idle: [0],
    forges: [0],
    strict: [0],
    lacking: expect.stringContaining("needs the Python module openpyxl"),
    unparsed: expect.stringContaining("is broken"),
    peeks: [0],
    node: "The script check.js needs node, which the sandbox lacks.",
    broken: expect.stringContaining("The script broken.sh is broken"),
  });
  expect(model.requests.flatMap(({ outputs }) => outputs).join()).not.toContain("quince");
});

test("a file of the task's own that is named answer.txt is the one that its script gets", async () => {
  const task = (id) => ({ id, prompt: `echo ${id} > out.txt`, expect: { script: "check.sh", with: ["answer.txt"] } });
  const { results } = await runTasks(
    [task("quince"), task("pear")],
    ({ users, calls }) => (calls.length === 0 ? use("bash", { command: users[0] }) : say("pear\n")),
    { files: { "evals/check.sh": "diff out.txt .grader/answer.txt", "evals/answer.txt": "quince\n" } },
  );
  expect(results).toEqual({ quince: [1], pear: [0] });
});
