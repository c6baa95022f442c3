import { describe, expect, test } from "vitest";
import { say, use } from "../../support/model-server.ts";
import { labelsOf, refusalOf, runTasks, scoresOf, skill, suiteOf, textsOf } from "../kit.ts";

const TEA = { "skills/tea/SKILL.md": skill("tea-guide") };
const EVALS = "skills/tea/evals/evals.json";
const evals = (value, more = {}) => suiteOf({ ...TEA, [EVALS]: JSON.stringify(value, null, "\t"), ...more });
const AGREES = "The result agrees in substance with this:";

describe("evals.json", () => {
  test.each([
    [undefined, "prompt", "assertions", "Brews"],
    ["evals", "question", "expectations", { text: "Brews" }],
    ["cases", "task", "expected_behavior", { description: "Brews" }],
    ["test_cases", "query", "assertions", { name: "first", text: "Brews" }],
  ])("reads the list %s with %s and %s", async (list, prompt, checks, check) => {
    const cases = [{ id: 3, [prompt]: "Make tea.", [checks]: [check], owner: "kitchen" }];
    const { tasks, notes, answerFiles } = await evals(list ? { skill_name: "old-name", [list]: cases } : cases);
    expect(tasks).toMatchObject([{ id: "tea-guide/3", skill: "tea-guide", prompt: "Make tea." }]);
    expect([labelsOf(tasks[0]), notes, answerFiles]).toEqual([["Brews"], [], [EVALS]]);
  });

  test("turns references, optional checks and triggers into checks", async () => {
    const { tasks } = await evals([
      { prompt: "a", expected_output: "A pot." },
      { prompt: "b", expected_output: "A pot.", assertions: ["Brews", "May mention milk", "May not add salt"] },
      { prompt: "c", ground_truth: 4.5, expected_behavior: "Counts", expected_skill: "tea-guide" },
      { prompt: "d", should_trigger: false, expected_skill: "coffee" },
      { prompt: "e", expected_skill: null },
    ]);
    expect(tasks.map(labelsOf)).toEqual([
      [`${AGREES} A pot.`],
      ["Brews", "May mention milk [0]", "May not add salt"],
      ["Counts", `${AGREES} 4.5`, "loads tea-guide"],
      ["not: loads tea-guide", "loads coffee"],
      ["not: loads a skill"],
    ]);
  });

  test("finds files from the skill's folder or the file's own", async () => {
    const files = ["evals/files/a.txt", "b.txt", { path: "c.txt", content: "C" }];
    const { tasks } = await evals([{ prompt: "a", assertions: ["Reads"], files }], {
      "skills/tea/evals/files/a.txt": "A",
      "skills/tea/evals/b.txt": "B",
    });
    expect(textsOf(tasks[0].files)).toEqual({ "evals/files/a.txt": "A", "b.txt": "B", "c.txt": "C" });
  });

  test("names what it cannot grade", async () => {
    const { tasks, notes } = await evals([
      { prompt: "a", assertions: ["Brews"], must_avoid: ["Spills"] },
      { prompt: "b", assertions: [{ type: "custom" }] },
    ]);
    expect(tasks).toHaveLength(1);
    expect(notes).toEqual([
      `Ignored, since it is not supported: the key "must_avoid", at ${EVALS}:7.`,
      `Ignored, since it is not supported: a check with no "text" or "description", at ${EVALS}:14.`,
    ]);
  });

  test.each([
    ['{ "evals": [\n{ "prompt": "a", "assertions": [] }] }', /evals.json:2: This case has no checks and no reference/],
    ['{ "evals": [\n// one\n{ "prompt": "a" }] }', /evals.json:\d: .*no comments/],
  ])("refuses %j", async (text, message) => {
    expect(await refusalOf({ [EVALS]: text })).toMatch(message);
  });
});

test("a trigger set checks loading only, under ids that stay when a query is added", async () => {
  const queries = [
    { query: "How long do I steep it?", should_trigger: true },
    { query: "Fix my bike", should_trigger: false },
  ];
  const { tasks } = await suiteOf({ ...TEA, "skills/tea/evals/trigger_eval.json": JSON.stringify(queries) });
  expect(tasks).toMatchObject([
    { id: "tea-guide/how-long-do-i-steep-it", reply: false, checks: [{ aboutLoading: true }] },
    { id: "tea-guide/fix-my-bike", checks: [{ aboutLoading: true }] },
  ]);
  const scores = (loaded) => Promise.all(tasks.map((task) => scoresOf(task, { loaded })));
  expect(await scores(["bikes", "tea-guide"])).toEqual([[1], [0]]);
  expect(await scores(["bikes"])).toEqual([[0], [1]]);
});

test("scenarios keep their files, limits and assertions", async () => {
  const { tasks, notes } = await suiteOf({
    "plugins/food/skills/tea/SKILL.md": skill("tea"),
    "tests/food/tea/pot.txt": "Pot",
    "tests/food/tea/eval.yaml": `scenarios:
  - name: Brew
    prompt: Make tea.
    setup:
      copy_test_files: true
      files:
        - { path: a/copy.txt, source: ../../../../tests/food/tea/pot.txt }
        - { path: cup.txt, content: Cup }
    assertions:
      - { type: output_contains, value: 1.50 }
      - { type: output_not_matches, pattern: "(?i)salt" }
      - { type: file_contains, path: "*.md", value: Done }
      - { type: file_not_contains, path: gone.txt, value: x }
      - { type: file_not_exists, path: "**/*.log" }
      - { type: exit_success }
      - { type: output_matches, pattern: "(?>a)" }
    expect_tools: [bash]
    reject_tools: [edit]
    max_turns: 4
    max_tokens: 100
    timeout: 120
  - { name: Aside, prompt: Hello., rubric: [Greets], expect_activation: false }
`,
  });
  expect(tasks[0]).toMatchObject({ id: "tea/Brew", skill: "tea", limits: { steps: 4, commandSeconds: 120 } });
  expect(textsOf(tasks[0].files)).toEqual({ "pot.txt": "Pot", "a/copy.txt": "Pot", "cup.txt": "Cup" });
  const episode = { answer: "1.50, no SALT", files: { "log.md": "Done" }, calls: [["bash", {}]], loaded: ["tea"] };
  expect(await scoresOf(tasks[0], episode)).toEqual([1, 0, 1, 0, 1, 1, 1, 1, 1]);
  expect(labelsOf(tasks[1])).toEqual(["Greets"]);
  expect(notes).toEqual([expect.stringMatching(/max_tokens.*:20/), expect.stringMatching(/regex check.*:16/)]);
});

describe("plugin cases", () => {
  const md = (header, body = "") => `---\n${header}\n---\n${body}\n`;
  const PLUGIN = { ...TEA, "skills/jam/SKILL.md": skill("jam"), ".claude-plugin/plugin.json": '{ "name": "food" }' };
  const FIRED = md('type: tool_used\ntool: Skill\ninput_match: \'"skill":"food:tea-guide"\'');

  test("joins case.yaml, prompt.md and the graders into one task", async () => {
    const files = {
      "evals/brew/case.yaml": `name: brewing
context: { scaffold_script: setup.sh }
execution: { max_turns: 9, append_system_prompt: Be terse. }
graders:
  - { type: regex, name: two, pattern: "^- ", flags: m, match: "count:2", target: { source: file, path: list.md } }
`,
      "evals/brew/old.jsonl": "",
      "evals/brew/setup.sh": "echo a > a.txt",
      "evals/brew/prompt.md": md("max_turns: 5\nallowed_tools: [Read, Grep, Skill, WebFetch]", "Make tea."),
      "evals/brew/graders/a.md": FIRED,
      "evals/brew/graders/b.md": md("type: regex\nmatch: not_contains\nweight: 2", "salt"),
      "evals/brew/graders/c.md": md("type: file_exists\npath: '*.md'"),
      "evals/brew/graders/d.md": md(
        "type: tool_order\nbefore: { tool: Read, input_match: 'file_path\":\"a' }\nafter: Write",
      ),
      "evals/brew/graders/e.md": md("type: baseline\nbaseline_file: old.jsonl"),
      "evals/brew/graders/lost.md": "",
      "evals/brew/graders/notes.md": "For people.",
    };
    const { tasks, notes, answerFiles } = await suiteOf({ ...PLUGIN, ...files });
    expect(tasks).toMatchObject([
      { id: "food/brewing", skill: "tea-guide", prompt: "Make tea.", limits: { steps: 5 }, instructions: "Be terse." },
    ]);
    expect(tasks[0].setup).toBe("echo a > a.txt");
    expect(new Set(tasks[0].tools)).toEqual(new Set(["Read", "Skill", "WebFetch", "Write"]));
    expect(tasks[0].checks.map(({ weight }) => weight)).toEqual([1, 0, 2, 1, 1]);
    const calls = [
      ["read_file", { path: "a.txt" }],
      ["write_file", { path: "list.md" }],
    ];
    const episode = { answer: "Done", calls, files: { "list.md": "- a\n- b\n" }, loaded: ["tea-guide"] };
    expect(await scoresOf(tasks[0], episode)).toEqual([1, 1, 1, 1, 1]);
    expect(await scoresOf(tasks[0], { answer: "salt", calls: calls.toReversed() })).toEqual([0, 0, 0, 0, 0]);
    expect(answerFiles.toSorted()).toEqual(Object.keys(files).sort());
    expect(notes).toEqual([
      expect.stringMatching(/empty grader/),
      expect.stringMatching(/"baseline".*e.md/),
      expect.stringMatching(/WebFetch/),
    ]);
  });

  test("scores a Skill grader that is alone or marked for both arms", async () => {
    const { tasks } = await suiteOf({
      ...PLUGIN,
      "evals/a/prompt.md": "Make tea.",
      "evals/a/graders/fired.md": FIRED,
      "evals/b/prompt.md": "Hello.",
      "evals/b/graders/polite.md": md("type: llm", "Greets"),
      "evals/b/graders/quiet.md": md("type: tool_used\ntool: Skill\nmin: 0\nmax: 0\narm: both"),
    });
    expect(tasks.map(labelsOf)).toEqual([["loads tea-guide"], ["Greets", "not: loads a skill"]]);
  });

  test("has Claude Code's defaults for turns and tools, and loses the tools that it disallows", async () => {
    const read = async (header, grader = "type: regex\npattern: a") => {
      const files = {
        "evals/a/prompt.md": `---\n${header}\n---\nGo.`,
        "evals/a/graders/a.md": `---\n${grader}\n---\n`,
      };
      return (await suiteOf({ ...TEA, ...files })).tasks[0];
    };
    expect(await read("name: a")).toMatchObject({ tools: ["Read"], limits: { steps: 10 }, gradeUnfinished: true });
    expect((await read("allowed_tools: [Read, Bash, Write]\ndisallowed_tools: Bash, Edit")).tools).toEqual(["Read"]);
    const routing = await read("max_turns: 1", "type: tool_used\ntool: Skill\ninput_match: tea");
    expect(routing).toMatchObject({ limits: { steps: 1 }, skill: "tea-guide" });
  });

  test("a scaffold finds the fixtures beside it, and the agent only what it copied", async () => {
    const files = {
      "regression-tax.yml": "model: openai-compatible/scripted\ntasks: evals/a/case.yaml\n",
      "evals/a/case.yaml": `context: { scaffold_script: make.sh }
execution: { prompt: Look., allowed_tools: [Bash] }
graders: [{ type: regex, pattern: "^./menu.txt$" }]`,
      "evals/a/make.sh": 'cp "$(dirname "$0")/fixture/menu.txt" .\necho Ready',
      "evals/a/fixture/menu.txt": "Tea",
      "evals/mocks/shop/price.md": "4",
    };
    const script = ({ outputs }) =>
      outputs.length > 0 ? say(outputs[0].trim()) : use("bash", { command: "find . -type f" });
    const { results, report } = await runTasks([], script, { files });
    expect(results).toEqual({ a: [1] });
    expect(report.notes.join()).toContain("mocks of MCP servers");
  });

  test("gives a grader's line in its own file", async () => {
    const files = { "evals/a/prompt.md": "Go.", "evals/a/graders/x.md": md("type: regex\nmatch: often", "a") };
    expect(await refusalOf(files)).toMatch(/^evals\/a\/graders\/x.md:3: match: Use contains/);
  });
});

describe("promptfoo", () => {
  test("fills in prompts, follows files and reads each file once", async () => {
    const files = {
      "evals/promptfooconfig.yaml": `prompts: [file://prompt.txt]
providers: [echo]
assertionTemplates:
  calm: { type: not-icontains-any, value: [panic, a+b] }
defaultTest:
  vars: { tone: briefly }
  assert: [{ $ref: "#/assertionTemplates/calm" }]
tests:
  - vars: { item: [tea, jam], code: 007 }
    assert:
      - { type: contains, value: "{{ item }}", weight: 2 }
      - { type: not-contains-all, value: [tea, jam] }
      - { type: skill-used, value: tea-guide }
      - { type: javascript, value: "file://check.js:long" }
  - file://cases.csv
  - file://make.py:tests
`,
      "evals/check.js": "",
      "evals/prompt.txt": "Price {{item}} {{code}} {{tone}}\n",
      "evals/cases.csv": 'item,__description,__expected,__expected2\nbun,Bun,"Note: none",grade: Is polite\n',
    };
    const { tasks, notes, answerFiles } = await suiteOf({ ...TEA, ...files });
    expect(tasks.map(({ prompt, skill }) => [prompt, skill])).toEqual([
      ["Price tea 007 briefly", "tea-guide"],
      ["Price jam 007 briefly", "tea-guide"],
      ["Price bun  briefly", "tea-guide"],
    ]);
    expect(await scoresOf(tasks[0], { answer: "tea", loaded: ["tea-guide"] })).toEqual([1, 1, 1, 1]);
    expect(await scoresOf(tasks[1], { answer: "A+B: tea,\njam" })).toEqual([0, 1, 0, 0]);
    expect(labelsOf(tasks[2]).slice(1)).toEqual(['is "Note: none"', "Is polite"]);
    expect(tasks[2].source).toEqual({ file: "evals/cases.csv", line: 2 });
    expect(answerFiles.toSorted()).toEqual(Object.keys(files).sort());
    expect(notes).toEqual([expect.stringMatching(/"javascript".*:14/)]);
  });

  test("reads a bare list, and leaves out what needs Nunjucks", async () => {
    const { tasks, notes } = await suiteOf(
      {
        "tests.yaml": `- vars: { request: Count. }
  assert: [{ type: is-json, value: { required: [n] } }, { type: equals, value: 1.0 }]
- vars: { request: Shout. }
  assert: [{ type: contains, value: "{{ request | upper }}" }]
`,
      },
      ["tests.yaml"],
    );
    expect(tasks.map(labelsOf)).toEqual([["is JSON that fits the schema", 'is "1.0"']]);
    expect(notes).toEqual([expect.stringMatching(/upper.*:4/)]);
  });
});

describe("tables", () => {
  const CSV = "evals/tasks.csv";

  test("chooses the check by the kind of answer", async () => {
    const { tasks } = await suiteOf({
      [CSV]: 'question,answer\nA?,"$1,234.50"\nB?,007\nC?,Oslo.\nD?,It is kept for five days\n',
      "evals/qa.jsonl":
        '{"id": 1, "input": "E?", "expected": 1.50}\n\n{"prompt": "F?", "regex": "^f", "skill": "jam"}\n',
    });
    expect(tasks.map((task) => [task.source.line, ...labelsOf(task)])).toEqual([
      [1, "number is 1.50"],
      [3, "matches /^f/"],
      [2, "number is $1,234.50"],
      [3, 'contains "007"'],
      [4, 'contains "Oslo"'],
      [5, `${AGREES} It is kept for five days`],
    ]);
    expect(await scoresOf(tasks[4], { answer: "Oslo, not Osloton" })).toEqual([1]);
  });

  test("leaves to the judge what a wrong answer holds too, and names columns that the agent would miss", async () => {
    const { tasks, notes } = await suiteOf({
      [CSV]: "question,input,context,answer\nA?,,,No\nB?,x,,A\nC?,,y,茶叶应该密封保存在阴凉的地方\n",
    });
    expect(tasks.map(({ checks }) => checks[0].kind)).toEqual(["judge", "judge", "judge"]);
    expect(notes).toEqual([
      expect.stringMatching(/"input" beside "question".*:3/),
      expect.stringMatching(/"context".*:4/),
    ]);
  });

  test("names a list that was saved as JSON Lines", async () => {
    expect(await refusalOf({ "evals/qa.jsonl": '[\n{"question": "A?", "answer": 1}\n]' })).toMatch(/:1: .*Rename it/);
  });

  test("reads accountants' negatives as numbers, and leaves dates to the judge", async () => {
    const { tasks } = await suiteOf({ [CSV]: "question,answer\nA?,(4.8)\nB?,4.8-\nC?,31.01.2024\nD?,1.2.3\n" });
    expect(tasks.flatMap(labelsOf)).toEqual([
      "number is -4.8",
      "number is -4.8",
      `${AGREES} 31.01.2024`,
      'contains "1.2.3"',
    ]);
  });

  test("reads what a spreadsheet saves", async () => {
    const saved =
      '\ufeffsep=;\r\nPrices;;\r\n;;\r\n Question ;Expected Answer;\r\n"Two\r\nlines?";4,5;\r\n;;\r\nB?;1 200;\r\n';
    const { tasks } = await suiteOf({ [CSV]: saved });
    expect(tasks.map(({ prompt, source }) => [prompt, source.line])).toEqual([
      ["Two\nlines?", 5],
      ["B?", 8],
    ]);
    expect(await Promise.all([scoresOf(tasks[0], { answer: "4.5" }), scoresOf(tasks[1], { answer: "1,200" })])).toEqual(
      [[1], [1]],
    );
  });

  test.each([
    ["question;answer\nA?;1.234\n", /:2: "1.234" could have decimals or thousands/],
    ["question,answer\nA?,1\nTea, or jam?,2\n", /:3: This row has more cells/],
    ["question,answer\nA?,\n", /:2: This row has no answer/],
    ["question,answer\nA?,#N/A\n", /:2: The answer is the spreadsheet error/],
    ['question,answer\n"A?,1\nB?,2\n', /:2: A quoted cell/],
    ["question,answer,Answer\nA?,1,2\n", /:1: Two columns/],
    ["question,answer\nA?,01/02/2024\n", /:2: The date 01\/02\/2024 could have/],
    ["A?,1\n", /:1: No header/],
    ["```csv\nquestion,answer\nA?,1\n```\n", /:1: .*code fence/],
  ])("refuses %j", async (text, message) => {
    expect(await refusalOf({ [CSV]: text })).toMatch(message);
  });
});
