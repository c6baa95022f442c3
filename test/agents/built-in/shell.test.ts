// The emulated shell, on scripts as skills ship them.
import { expect, test } from "vitest";
import { say, use } from "../../support/model-server.ts";
import { runTasks } from "../../tasks/kit.ts";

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

test.each(["python3 sum.py 2>&1 | tail -n 5", "/usr/bin/python3 sum.py", "chmod +x sum.py; ./sum.py"])(
  "`%s` is known to lack Python",
  async (prompt) => {
    const files = { "evals/sum.py": "#!/usr/bin/env python3\nprint(1 + 1)\n" };
    const { report } = await runTasks([{ id: "sum", prompt, files: ["sum.py"], expect: { exact: 2 } }], operator, {
      files,
    });
    expect(report.missingPrograms).toEqual(["python3"]);
  },
);
