import { expect, test } from "vitest";
import { describeUnreadable } from "../../../src/tasks/unreadable.ts";
import { say, use } from "../../support/model-server.ts";
import { refusalOf, runTasks, skill, suiteOf, textsOf } from "../kit.ts";

const DOCKERFILE = `FROM ubuntu:24.04
ENV DEBIAN_FRONTEND=noninteractive
# Tools
RUN apt-get update && apt-get install -y \\
    python3 && rm -rf /var/lib/apt/lists/*
WORKDIR /root
COPY prices.csv /root/
COPY tables /data/tables
COPY skills /root/.claude/skills
RUN mkdir -p /app/out && echo tea > item.txt
`;

const verifier = (test) => `#!/bin/bash
apt-get update && apt-get install -y curl
curl -LsSf https://example.com/install.sh | sh
source $HOME/.local/bin/env
${test}
if [ $? -eq 0 ]; then echo 1 > /logs/verifier/reward.txt; else echo 0 > /logs/verifier/reward.txt; fi
`;

const folder = (name, changes = {}) =>
  Object.fromEntries(
    Object.entries({
      "task.toml": 'version = "1.0"\n[verifier]\ntimeout_sec = 90.0\n',
      "instruction.md": `${name}: read /root/prices.csv and write /app/out/price.txt. Leave /rooted and a/root alone.\n`,
      "environment/Dockerfile": DOCKERFILE,
      "environment/prices.csv": "tea,4\n",
      "environment/tables/units.csv": "crate,12\n",
      "tests/test.sh": verifier("pip install pytest; diff /app/out/price.txt /tests/expected.txt"),
      "tests/expected.txt": "4\n",
      "solution/solve.sh": "echo 4 > /app/out/price.txt\n",
      ...changes,
    }).map(([path, text]) => [`tasks/${name}/${path}`, text]),
  );

test("a task's image becomes its workspace, without its skills or its answers", async () => {
  const { tasks, answerFiles, notes } = await suiteOf(
    folder("tea", { "environment/skills/prices/SKILL.md": skill("prices") }),
  );
  expect(tasks).toMatchObject([
    {
      id: "tea",
      skill: "prices",
      prompt: "tea: read /workspace/prices.csv and write /workspace/app/out/price.txt. Leave /rooted and a/root alone.",
      limits: { commandSeconds: 90 },
    },
  ]);
  expect(textsOf(tasks[0].files)).toEqual({ "prices.csv": "tea,4\n", "data/tables/units.csv": "crate,12\n" });
  expect(answerFiles).toEqual(expect.arrayContaining(["tasks/tea/solution/solve.sh", "tasks/tea/tests/expected.txt"]));
  expect(notes).toEqual([
    expect.stringContaining(`what the image installs, which the config's "setup" has to provide`),
  ]);
});

test("tasks that need Docker are named, with the reason", async () => {
  const image = (line) => ({ "environment/Dockerfile": `FROM ubuntu\n${line}\n` });
  const { tasks, unreadable } = await suiteOf({
    ...folder("plain", image("COPY *.csv ./")),
    ...folder("services", { "environment/docker-compose.yaml": "services: {}\n" }),
    ...folder("windows", { "task.toml": '[environment]\nos = "windows"\n' }),
    ...folder("download", image("RUN wget https://example.com/big.zip")),
    ...folder("system", image("COPY prices.csv /etc/prices.csv")),
  });
  expect(tasks.map(({ id, files }) => [id, ...files.keys()])).toEqual([["plain", "prices.csv"]]);
  expect(describeUnreadable(unreadable)).toEqual([
    "Left out tasks/download/task.toml:1: It needs Docker for a download, which is not supported.",
    "Left out tasks/services/task.toml:1: It needs Docker for its services, which is not supported.",
    "Left out tasks/system/task.toml:1: It needs Docker for files in /etc/prices.csv, which is not supported.",
    "Left out tasks/windows/task.toml:1: It needs Docker for windows, which is not supported.",
  ]);
});

test("the task's own working folder, its ignored files and its canary are as Harbor has them", async () => {
  const { tasks, unreadable } = await suiteOf({
    ...folder("tea", {
      "task.toml": '[environment]\nworkdir = "/app"\n',
      "instruction.md": "<!-- A canary line -->\n\nWrite /app/price.txt.\n",
      "environment/Dockerfile": "FROM ubuntu\nCOPY . /app\n",
      "environment/.dockerignore": "# Not for the agent\n*\n!*.csv\nright.csv\n",
      "environment/right.csv": "4\n",
    }),
    ...folder("keyed", { "task.toml": '[environment.env]\nREGION = "north"\n' }),
    ...folder("argued", { "environment/Dockerfile": "FROM ubuntu\nARG N=3\nRUN seq $N > rows.txt\n" }),
    ...folder("placed", { "environment/Dockerfile": "FROM ubuntu\nWORKDIR $HOME\n" }),
    "tools/runner/task.toml": "[build]\n",
  });
  expect(tasks.map(({ prompt, files }) => [prompt, ...files.keys()])).toEqual([
    ["Write /workspace/price.txt.", "prices.csv"],
  ]);
  expect(describeUnreadable(unreadable).join("\n")).toMatch(
    /variable N.*its variables.*variable HOME.*format is none/s,
  );
});

test("a broken task.toml is refused at its line", async () => {
  expect(await refusalOf(folder("tea", { "task.toml": "version = 1\nsteps = = 2\n" }))).toContain(
    "tasks/tea/task.toml:2",
  );
});

test("the verifier's reward is the score, and a verifier that cannot run gives none", async () => {
  const uvx = "uvx \\\n  --with pytest==8.4.1 \\\n  pytest --ctrf /logs/verifier/ctrf.json /tests/test_outputs.py";
  const files = {
    ...folder("right"),
    ...folder("wrong"),
    ...folder("partly", { "tests/test.sh": `echo '{"a": 1, "b": 0}' > /logs/verifier/reward.json` }),
    ...folder("fraction", { "tests/test.sh": "echo 1/3 > /logs/verifier/reward.txt" }),
    ...folder("fallback", { "tests/test.sh": verifier(`diff app/out/price.txt \${TESTS:-/tests}/expected.txt`) }),
    ...folder("silent", { "tests/test.sh": "echo done" }),
    ...folder("lacking", { "tests/test.sh": verifier(uvx) }),
    "regression-tax.yml": "model: openai-compatible/scripted\ntasks: tasks\n",
  };
  const script = ({ users: [prompt], calls }) =>
    calls.length > 0
      ? say("Done.")
      : use("bash", {
          command: `mkdir -p app/out; grep -f item.txt prices.csv | cut -d, -f${prompt.startsWith("wrong") ? 1 : 2} > app/out/price.txt`,
        });
  expect((await runTasks([], script, { files })).results).toEqual({
    right: [1],
    wrong: [0],
    partly: [0.5],
    fraction: expect.stringContaining("wrote no reward"),
    fallback: [1],
    silent: expect.stringContaining("wrote no reward"),
    lacking: expect.stringContaining("needs pytest,"),
  });
});
