// The emulated shell, on scripts as skills ship them.
import { expect, test } from "vitest";
import { missingProgramsIn } from "../../../src/agents/observations.ts";
import { textOf } from "../../../src/files.ts";
import { NO_SKILLS } from "../../../src/library/library.ts";
import { modelServer, say, use } from "../../support/model-server.ts";
import { runTasks } from "../../tasks/kit.ts";
import { filesOf, openVirtualSandbox } from "../support/kit.ts";

const operator = ({ users, outputs }) =>
  outputs.length === 0 ? use("bash", { command: users[0].split("\n")[0] }) : say(outputs[0]);

const OWN_PATH = `"\${BASH_SOURCE[0]}"`;
const guarded = (work) => `#!/usr/bin/env bash\nmain() { ${work}; }\nif [[ ${OWN_PATH} == "$0" ]]; then main; fi\n`;

test("a script knows its own path, as a skill's and as a grader", async () => {
  const tasks = [
    ["beside", "bash /library/skills/spare/beside.sh", { exact: "Oolong" }],
    ["guarded", "cd /library/skills/spare; sh main.sh", { exact: "Ran" }],
    ["sourced", ". /library/skills/spare/main.sh; echo Quiet", { exact: "Quiet" }],
    ["shown", "cat /library/skills/spare/main.sh", { contains: OWN_PATH }],
    ["own", "cp /library/skills/spare/main.sh .; grep SOURCE main.sh", { contains: OWN_PATH }],
    ["graded", "echo Wrong", { script: "check.sh" }],
  ].map(([id, prompt, expect]) => ({ id, prompt, expect }));
  const files = {
    "skills/spare/beside.sh": `set -eu\ncat "$(cd "$(dirname ${OWN_PATH})" && pwd)/tea.txt"\n`,
    "skills/spare/main.sh": guarded("echo Ran"),
    "skills/spare/tea.txt": "Oolong",
    "evals/check.sh": guarded("grep -q Right .grader/answer.txt"),
  };
  const { results } = await runTasks(tasks, operator, { files });
  expect(results).toEqual({ beside: [1], guarded: [1], own: [1], sourced: [1], shown: [1], graded: [0] });
});

test("a program that the shell lacks is known to be missing, however it is called", async () => {
  const files = filesOf({ "sum.js": "#!/usr/bin/env node\nconsole.log(1 + 1)\n" });
  const workspace = await (await openVirtualSandbox()).open(files, NO_SKILLS);
  for (const command of ["node sum.js 2>&1 | tail -n 5", "/usr/bin/node sum.js", "./sum.js"])
    expect(missingProgramsIn((await workspace.run(command)).output), command).toEqual(["node"]);
});

test("sleep counts against the time limit, without the wait", async () => {
  const workspace = await (await openVirtualSandbox(600)).open(new Map(), NO_SKILLS);
  expect((await workspace.run("sleep 500; echo woke")).output).toBe("woke\n");
  expect((await workspace.run("timeout 0.01 sleep 700; echo $?")).output).toBe("124\n");
  for (const command of ["sleep 700; echo woke", "until false; do sleep 5; done", "bash -c 'sleep 1h'"])
    await expect(workspace.run(command), command).rejects.toThrow("limits.commandSeconds");
});

test("Python shares the shell's files, input and variables, and has no way out", async () => {
  const script = `#!/usr/bin/env python3
import os, socket, sys
os.makedirs("out"); os.remove("old.txt")
open("out/é.txt", "w").write(sys.stdin.read().upper() + os.environ["WHO"] + sys.argv[1])
print(sorted(set(os.listdir("/")) & {"etc", "usr", "root", "Users"}), end="")
try: socket.create_connection(("127.0.0.1", int(sys.argv[2])))
except OSError: sys.exit(3)
`;
  const bystander = await modelServer(() => say("Reached"));
  const { port } = new URL(bystander.env.ANTHROPIC_BASE_URL);
  const workspace = await (await openVirtualSandbox()).open(filesOf({ "a.py": script, "old.txt": "" }), NO_SKILLS);
  expect(await workspace.run(`echo thé | WHO=me ./a.py 1 ${port}`)).toEqual({ output: "[]", exitCode: 3 });
  const files = await workspace.close();
  expect([...files.keys()]).toEqual(["a.py", "out/é.txt"]);
  expect(textOf(files.get("out/é.txt"))).toBe("THÉ\nme1");
});
