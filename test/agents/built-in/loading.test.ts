import { expect, test } from "vitest";
import { say, use } from "../../support/model-server.ts";
import { runTasks, skill } from "../../tasks/kit.ts";

const load = (name) => use("skill", { name });
const bash = (command) => use("bash", { command });

test("a load is taking a skill's body, however and whenever that is done", async () => {
  const plans = {
    third: [bash("ls"), use("read_file", { path: "none.txt" }), load("tea")],
    two: [load("jam"), load("tea")],
    read: [use("read_file", { path: "/library/skills/tea/SKILL.md" })],
    cat: [bash("cd /library/skills/tea && cat SKILL.md")],
    another: [use("read_file", { path: "tea/SKILL.md" }), bash("cat tea/SKILL.md")],
    listed: [bash("ls /library/skills/tea/SKILL.md")],
    unknown: [load("teas")],
  };
  const checks = [{ loads: "tea" }, { loads: "jam" }];
  const { results, model } = await runTasks(
    Object.keys(plans).map((id) => ({ id, prompt: id, files: ["tea"], expect: checks })),
    ({ users, calls }) => plans[users[0].split("\n")[0]][calls.length] ?? say("Done"),
    {
      files: {
        "skills/tea/SKILL.md": skill("tea", "Warm the zarf with {baseDir}/warm.sh."),
        "skills/jam/SKILL.md": skill("jam", "Stir."),
        "evals/tea/SKILL.md": skill("tea", "A draft to review."),
      },
    },
  );
  expect(results).toEqual({
    third: [1, 0],
    two: [1, 1],
    read: [1, 0],
    cat: [1, 0],
    another: [0, 0],
    listed: [0, 0],
    unknown: [0, 0],
  });
  const firsts = model.requests.filter(({ calls }) => calls.length === 0).map(({ body }) => JSON.stringify(body));
  expect(firsts.join()).toContain("Knows about tea.");
  expect(firsts.join()).not.toContain("zarf");
  expect(model.requests.flatMap(({ outputs }) => outputs)).toContain("Warm the zarf with /library/skills/tea/warm.sh.");
});
