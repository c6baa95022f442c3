import { describe, expect, test } from "vitest";
import {
  checkChange,
  configWith,
  openCafe,
  REWORDED,
  RIGHT,
  skill,
  TEA,
  taskFile,
  tasksOf,
  tested,
  WRONG,
} from "../support/cafe.ts";
import { refuse, say } from "../support/model-server.ts";

const STRICT = configWith("gate: { untested: block }");
const withLoads = (name) => taskFile(name, tasksOf(name, { expect: [{ contains: "served" }, { loads: name }] }));

describe("a new skill", () => {
  test("is tested by its own tasks", async () => {
    const { mark, report, shown } = await checkChange({ ...TEA, ...STRICT }, tested("soup"));
    expect([mark, report.net]).toEqual(["green", 0]);
    expect(report.proposed.map(({ kind, passed }) => [kind, passed])).toEqual(Array(3).fill(["added", true]));
    expect(shown).toContain("soup");
  });

  test("is amber where it fails them", async () => {
    const { mark, report, shown } = await checkChange(TEA, tested("soup", [WRONG]));
    expect([mark, report.cautions[0]]).toEqual(["amber", "failing"]);
    expect(shown).toContain("soup-cup");
  });

  test("pays for no harm with them", async () => {
    const { mark, report } = await checkChange(TEA, { ...tested("soup"), ...skill("tea", [RIGHT, "A cup is spilt."]) });
    expect([mark, report.net]).toEqual(["block", -1]);
  });
});

test("a new task that the change breaks blocks", async () => {
  const { mark, report } = await checkChange(skill("tea"), tested("tea", [WRONG]));
  expect(mark).toBe("block");
  expect(report.tasks[0].cause.file).toBe("skills/tea/SKILL.md");
});

describe("a fact and its tasks change together", () => {
  const poured = (more = {}) => ({
    ...skill("tea", ["Any item is poured."]),
    ...taskFile("tea", tasksOf("tea", more, "poured")),
  });

  test("which is amber, named, and offers no revert", async () => {
    const { mark, report, shown } = await checkChange(TEA, poured());
    expect([mark, report.cautions, report.net, report.fixes]).toEqual(["amber", ["intended"], 0, []]);
    expect(shown.split("\n")[0]).toContain("tea-cup");
  });

  test("and still block from a fork, or for a critical task", async () => {
    expect((await checkChange(TEA, poured(), { fromFork: true })).mark).toBe("block");
    const critical = { ...TEA, ...taskFile("tea", tasksOf("tea", { critical: true })) };
    expect((await checkChange(critical, poured())).mark).toBe("block");
  });

  test.each([
    ["loosened", taskFile("tea", tasksOf("tea", {}, "It is"))],
    ["rewritten to what neither side does", taskFile("tea", tasksOf("tea", {}, "poured"))],
    ["deleted", { "evals/tea.tasks.yml": null }],
  ])("but tasks that are %s hide no harm", async (_, tasks) => {
    expect((await checkChange(TEA, { ...skill("tea", [WRONG]), ...tasks })).mark).toBe("block");
  });
});

describe("a skill that is removed", () => {
  const both = { ...TEA, ...tested("soup") };

  test("with its tasks is retired, and they do not run", async () => {
    const { mark, report } = await checkChange(
      { ...both, ...STRICT },
      { "skills/soup": null, "evals/soup.tasks.yml": null },
    );
    expect([mark, report.cautions, report.retired[0].skill]).toEqual(["amber", ["retired"], "soup"]);
    expect(report.tasks.map(({ skill }) => skill)).not.toContain("soup");
  });

  test("without them blocks", async () => {
    expect((await checkChange(both, { "skills/soup": null })).mark).toBe("block");
  });

  test("and had none is untested", async () => {
    const { report } = await checkChange({ ...TEA, ...skill("soup"), ...STRICT }, { "skills/soup": null });
    expect(report.grounds).toEqual(["untested"]);
  });

  test("into another takes its checks on loading along", async () => {
    const base = { ...both, ...withLoads("tea"), ...withLoads("soup") };
    const { report } = await checkChange(base, {
      "skills/soup": null,
      ...skill("tea", [RIGHT], "Serves tea. Serves soup."),
    });
    expect([report.verdict, report.regressions, report.retired]).toEqual(["pass", 0, []]);
  });
});

describe("a gain", () => {
  const RUINED = skill("tea", [WRONG]);

  test("pays for a loss of its size, and the pass is amber", async () => {
    const { mark, report } = await checkChange({ ...TEA, ...tested("soup", [WRONG]) }, { ...RUINED, ...skill("soup") });
    expect([mark, report.net, report.cautions]).toEqual(["amber", 0, ["traded"]]);
  });

  test("still pays where the pull request adds a check to its task", async () => {
    const stricter = taskFile("soup", tasksOf("soup", { expect: [{ contains: "served" }, { contains: "It" }] }));
    const { report } = await checkChange(
      { ...TEA, ...tested("soup", [WRONG]) },
      { ...skill("tea", [RIGHT, "A cup is spilt."]), ...skill("soup"), ...stricter },
    );
    expect([report.verdict, report.net]).toEqual(["pass", 2]);
  });

  test("of loading alone pays for nothing", async () => {
    const base = { ...TEA, ...skill("soup", [WRONG], "Other things."), ...withLoads("soup") };
    expect((await checkChange(base, { ...RUINED, ...skill("soup", [WRONG]) })).mark).toBe("block");
  });

  test("of one check in three does not pay for a whole task", async () => {
    const tasks = tasksOf("soup", { expect: [{ contains: "served" }, { contains: "It" }, { contains: "is" }] });
    const base = { ...TEA, ...skill("soup", [WRONG]), ...taskFile("soup", tasks) };
    expect((await checkChange(base, { ...RUINED, ...skill("soup") })).mark).toBe("block");
  });
});

test("a slip of base on the tape does not excuse a task", async () => {
  const { repo, model, check } = await openCafe(TEA);
  const { script } = model;
  model.script = (view) => (view.outputs.length > 0 ? say("Oops.") : script(view));
  await repo.cli(["try", "tea-cup"], model.env);
  model.script = script;
  repo.write(skill("tea", [RIGHT, "A cup is spilt."]));
  expect((await check()).mark).toBe("block");
});

test("a skill's words about a missing program do not hide a harm", async () => {
  expect((await checkChange(TEA, skill("tea", ["On `yq: command not found`, stop.", WRONG]))).mark).toBe("block");
});

test("the same answers for many times the tokens are amber, or block on request", async () => {
  const wordy = skill("tea", ["Take care. ".repeat(1500), RIGHT]);
  const { mark, report, shown } = await checkChange(TEA, wordy);
  expect([mark, report.cautions]).toEqual(["amber", ["costlier"]]);
  expect(shown).toContain("tokens");
  expect((await checkChange({ ...TEA, ...configWith("gate: { costlier: block }") }, wordy)).report.grounds).toEqual([
    "costlier",
  ]);
});

describe("another model", () => {
  const CLUMSY = "openai-compatible/clumsy";
  const named = (model) => ({
    "regression-tax.yml": configWith()["regression-tax.yml"].replace(/model: .*/, `model: ${model}`),
  });

  test.each([
    ["in the config", named(CLUMSY), {}],
    ["on request", {}, { model: CLUMSY }],
  ])("%s is compared with the old one", async (_, head, options) => {
    const { mark, report } = await checkChange(TEA, head, options);
    expect([mark, report.headModel]).toEqual(["block", CLUMSY]);
    expect(report.tasks.find(({ id }) => id === "tea-cup").outcome).toBe("retained");
  });

  test("does not take the blame for a change of the library, nor hide behind it", async () => {
    const { report } = await checkChange(TEA, { ...REWORDED, ...named(CLUMSY) });
    expect(report.runs.map(({ label, verdict }) => [label, verdict])).toEqual([
      [CLUMSY, "block"],
      ["openai-compatible/scripted", "pass"],
    ]);
  });

  test("is tried on the library that would be merged", async () => {
    const { model, check } = await openCafe(TEA, { ...REWORDED, ...named("openai-compatible/newer") });
    const { script } = model;
    model.script = (view) =>
      view.body.model === "newer" && view.outputs.join().includes("Smile.") ? say("No.") : script(view);
    expect((await check()).mark).toBe("block");
  });

  test("can replace one that no longer answers", async () => {
    const { model, check } = await openCafe(TEA, { ...REWORDED, ...named("openai-compatible/newer") });
    const { script } = model;
    model.script = (view) => (view.body.model === "newer" ? script(view) : refuse(404, { code: "model_not_found" }));
    const { mark, report } = await check();
    expect([mark, report.coverage.map(({ gap }) => gap)]).toEqual([
      "amber",
      [undefined, expect.stringContaining("no longer answers")],
    ]);
  });

  test("of another provider is not called for a fork", async () => {
    const { model, check } = await openCafe(TEA, named("anthropic/clumsy"));
    expect([(await check({ fromFork: true })).mark, model.attempts]).toEqual(["amber", 0]);
  });
});

test("with no tasks a change is not tested, and passes", async () => {
  const { mark, shown } = await checkChange(skill("tea"), REWORDED);
  expect([mark, /Not tested: tea/.test(shown)]).toEqual(["amber", true]);
});

describe("a task that cannot be read", () => {
  const unreadable = (name) => ({
    "evals/more.tasks.yml": [{ id: "lost", skill: name, prompt: "Hm?", files: ["gone.csv"], expect: { number: 1 } }],
  });

  test("is left out and named, and holds back green only for its own skill", async () => {
    const other = await checkChange({ ...TEA, ...skill("soup"), ...unreadable("soup") }, REWORDED);
    expect([other.mark, other.report.notes]).toEqual(["green", [expect.stringContaining("gone.csv")]]);
    expect((await checkChange({ ...TEA, ...unreadable("tea") }, REWORDED)).mark).toBe("amber");
  });

  test("is refused where head brings it", async () => {
    await expect(checkChange(TEA, unreadable("tea"))).rejects.toThrow("evals/more.tasks.yml:1");
  });
});
