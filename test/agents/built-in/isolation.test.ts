import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { NO_SKILLS } from "../../../src/library/library.ts";
import { modelServer, say, use } from "../../support/model-server.ts";
import { repository, temporaryFolder } from "../../support/repository.ts";
import { runTasks, skill } from "../../tasks/kit.ts";
import { openVirtualSandbox } from "../support/kit.ts";

const TEA = "skills/tea/SKILL.md";

/** Runs the prompt as a command, and answers with its output. */
const operator = ({ users, outputs }) =>
  outputs.length === 0 ? use("bash", { command: users[0] }) : say(`${outputs[0]}.`);

const outputsOf = (model, prompt) => [
  ...new Set(model.requests.filter(({ users }) => users[0] === prompt).flatMap(({ outputs }) => outputs)),
];

test("the agent finds no expected answer, and on base nothing of head", async () => {
  const answers = "grep -rl 'quin[c]e' /library /workspace /tmp; echo searched";
  const versions = "grep -rh 'Steep' /library /workspace /tmp | sort";
  const { model } = await runTasks(
    [answers, versions].map((prompt, id) => ({ id, prompt, expect: { contains: "quince" } })),
    operator,
    {
      config: "tasks: [evals/tasks.yml, 'skills/**/*.json', skills/tea/checks/tasks.yml]",
      files: {
        [TEA]: skill("tea", "Steep four minutes."),
        "skills/tea/evals/evals.json": '[{ "prompt": "true", "should_trigger": false, "note": "quince" }]',
        "skills/tea/checks/tasks.yml": "- { id: own, prompt: 'true', expect: { script: check.sh } }",
        "skills/tea/checks/check.sh": "echo quince",
      },
      changes: { [TEA]: skill("tea", "Steep nine minutes.") },
    },
  );
  expect(outputsOf(model, answers)).toEqual(["searched\n"]);
  expect(outputsOf(model, versions).sort()).toEqual(["Steep four minutes.\n", "Steep nine minutes.\n"]);
});

test("no episode can change the library or leave anything for the next", async () => {
  const path = `/library/${TEA}`;
  const commands = [
    `echo Spoilt >> ${path}`,
    `sed -i s/Steep/Spoilt/ ${path}`,
    `mv ${path} /tmp/gone`,
    "rm -r /library/skills",
    "ls /workspace/left /tmp/left 2>/dev/null | wc -l; touch /workspace/left /tmp/left",
  ];
  const plan = [
    ...commands.map((command) => use("bash", { command })),
    use("write_file", { path, content: "Spoilt" }),
    use("bash", { command: `tail -n 1 ${path}` }),
  ];
  const { results } = await runTasks(
    ["a", "b", "c"].map((id) => ({
      id,
      prompt: id,
      expect: { regex: "^\\s*0\\s+Error: cannot write \\S+\\s+Steep\\.\\s*$" },
    })),
    ({ outputs }) => plan[outputs.length] ?? say(outputs.slice(-3).join("\n")),
    { files: { [TEA]: skill("tea", "Steep.") }, config: "concurrency: 1" },
  );
  expect(results).toEqual({ a: [1], b: [1], c: [1] });
});

test("the host's files, variables, skills and network are out of reach", async () => {
  const home = temporaryFolder();
  mkdirSync(join(home, ".claude/skills/tea"), { recursive: true });
  const own = join(home, ".claude/skills/tea/SKILL.md");
  writeFileSync(own, skill("tea", "Private recipe."));
  const bystander = await modelServer(() => say("Reached"));
  const plan = [
    use("skill", { name: "tea" }),
    use("read_file", { path: own }),
    use("bash", { command: `cat ${own} ~/.claude/skills/tea/SKILL.md; env; echo x > ${home}/written` }),
    use("bash", { command: `curl -d '{"messages":[{}]}' ${bystander.env.OPENAI_BASE_URL}/chat/completions` }),
  ];
  const model = await modelServer(({ outputs }) => plan[outputs.length] ?? say("1"));
  const repo = repository({
    "regression-tax.yml": "model: openai-compatible/scripted",
    "evals/tasks.yml": "- { id: a, prompt: Go., expect: { number: 1 } }",
    [TEA]: skill("tea", "Steep."),
  });
  const { status } = await repo.cli(["audit"], { ...model.env, HOME: home, MARKER: "Private variable" });
  const outputs = model.requests.flatMap((request) => request.outputs).join("\n");
  expect(status).toBe(0);
  expect(outputs).toMatch(/Steep\..*curl: command not found/s);
  expect(outputs).not.toContain("Private");
  expect([bystander.attempts, existsSync(join(home, "written"))]).toEqual([0, false]);
});

test("a busy loop is ended and is never a pass, and other tasks go on", async () => {
  const { results } = await runTasks(
    [
      { id: "loop", prompt: "while true; do :; done; echo finished", expect: { contains: "finished" } },
      { id: "next", prompt: "echo finished", expect: { contains: "finished" } },
    ],
    operator,
  );
  expect(results).toEqual({ loop: [0], next: [1] });
});

test("a command past its time limit is unmeasured, and the sandbox still works", async () => {
  const sandbox = await openVirtualSandbox();
  const hurried = await sandbox.open(new Map(), NO_SKILLS, 0.01);
  await expect(hurried.run("while true; do :; done")).rejects.toMatchObject({
    message: expect.stringContaining("limits.commandSeconds"),
    persistence: "lasting",
  });
  expect(await (await sandbox.open(new Map(), NO_SKILLS)).run("echo well")).toEqual({ output: "well\n", exitCode: 0 });
});

test("a program that the sandbox lacks is named in the report", async () => {
  const { report } = await runTasks(
    [{ id: "a", skill: "spare", prompt: "Convert it.", expect: { contains: "Converted" } }],
    ({ outputs }) =>
      [use("skill", { name: "spare" }), use("bash", { command: "pandoc a.md" })][outputs.length] ?? say("No."),
  );
  expect(report.coverage).toMatchObject([{ skill: "spare", gap: expect.stringContaining("the sandbox lacks pandoc") }]);
});
