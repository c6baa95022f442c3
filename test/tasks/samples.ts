// One valid repository for each format, and ways to spoil its files.
import fc from "fast-check";
import { parse, stringify } from "yaml";
import { textFile } from "../../src/files.ts";
import { readSuite } from "../../src/tasks/read.ts";

const SKILL = "skills/tea/SKILL.md";
const BASIS = {
  [SKILL]: `---\nname: tea\ndescription: "Brews tea: hot"\nmetadata: { owner: kitchen }\n---\n1. See [times](times.md), \`scripts/a.sh\` and ../../notes/a.md.\n`,
  ".claude-plugin/plugin.json": '{ "name": "food", "skills": ["./skills"], "hooks": { "a": "./hooks.json" } }',
  "evals/a.txt": "A",
};

export const SAMPLES = {
  native: {
    "evals/tasks.yml": `- id: a
  prompt: Go.
  files: [a.txt]
  limits: { steps: 3 }
  expect:
    - { number: 1.5%, tolerance: 1, in: a.txt }
    - { not: { contains: x, regex: "^a" }, weight: 2 }
    - { json: { a: [1] }, jsonSchema: { type: object }, judge: May do. }
    - { tool: bash, input: a, toolOrder: [bash, read_file], loads: tea, file: "*.md" }
    - { cells: { "'Q 1'!A1:B2": 1 }, in: a.xlsx }
- { id: b, steps: [{ task: a }, { prompt: On., expect: { exact: b } }] }
`,
  },
  evals: {
    "skills/tea/evals/evals.json":
      '{ "skill_name": "tea", "evals": [{ "id": 1, "prompt": "Go.", "expected_output": "Tea", "files": ["evals/a.txt", { "path": "b", "content": "B" }], "assertions": ["Brews", { "text": "Pours", "weight": 2 }], "expected_skill": "tea" }] }',
  },
  triggers: { "skills/tea/evals/trigger.json": '[{ "id": "a", "query": "Tea?", "should_trigger": true }]' },
  dotnet: {
    "tests/tea/eval.yaml": `scenarios:
  - name: a
    prompt: Go.
    setup: { copy_test_files: true, files: [{ path: a, content: A }], commands: [ls] }
    assertions: [{ type: output_matches, pattern: a }, { type: file_not_contains, path: a, value: b }]
    rubric: [Brews]
    expect_tools: [bash]
`,
  },
  vally: {
    "evals/tea/eval.yaml": `tags: { skill: tea }
scoring: { weights: { prompt: 1, tool-calls: 1 } }
environment: { files: [{ src: ../a.txt, dest: a.txt }], commands: [ls] }
stimuli:
  - name: a
    turns: [Go., Yes.]
    tags: { earlyTerminate: '[{"type":"skill-call","skill":"tea"}]' }
    constraints: { max_turns: 3, reject_tools: [bash] }
    golden_patch: { path: a.diff }
    rubric: [Brews]
    graders:
      - { type: prompt }
      - { type: output-not-matches, config: { pattern: "(?i)a" } }
      - { type: run-command, config: { command: ls, args: [a] } }
      - { type: tool-calls, config: { required: [{ name: ^bash$, command: a }], sequence: [view, bash] } }
`,
  },
  tessl: {
    "evals/a/task.md": "Go.",
    "evals/a/criteria.json":
      '{ "context": "Tea", "checklist": [{ "name": "A", "description": "Brews", "max_score": 5 }] }',
    "evals/a/scenario.json": '{ "include": ["../a.txt"], "fixtures": { "a": { "type": "directory", "path": "." } } }',
  },
  waza: {
    "evals/tea/eval.yaml":
      "skill: tea\ngraders: [{ type: text, config: { regex_match: [a] } }]\ntasks: [tasks/*.yaml]\n",
    "evals/tea/tasks/a.yaml":
      "id: a\ninputs: { prompt: Go. }\nexpected: { output_contains: [a], should_trigger: true }\n",
  },
  plugin: {
    "evals/a/case.yaml": `name: a
context: { scaffold_script: make.sh }
execution: { allowed_tools: "Read, Bash(a,b)" }
graders:
  - { type: tool_used, tool: Skill, input_match: tea }
  - { type: regex, pattern: a, match: "count:1", target: { path: a } }
  - { type: tool_order, before: Read, after: { tool: Write } }
  - { type: baseline, baseline_file: a.jsonl }
`,
    "evals/a/make.sh": "echo $0",
    "evals/a/prompt.md": "---\nmax_turns: 3\n---\nGo.\n",
    "evals/a/graders/a.md": "---\ntype: llm\nfocus: trace\n---\nBrews.\n",
  },
  promptfoo: {
    "evals/promptfooconfig.yaml": `prompts: ["{{a}} {# b #}", file://p.txt]
shared: { one: { type: contains-any, value: 'a,"b"' } }
defaultTest: { assert: [{ $ref: "#/shared/one" }], options: { prefix: A } }
tests:
  - vars: { a: [x, "{{b}}"], b: file://a.txt }
    assert:
      - { type: assert-set, assert: [{ type: equals, value: { a: 1 } }, { type: is-json, value: "type: object" }] }
      - { type: skill-used, value: { name: tea } }
      - { type: starts-with, value: "{{a}}" }
      - { type: trajectory:tool-used, value: [Bash] }
  - file://cases.csv
`,
    "evals/p.txt": "{{ a }}\n---\nB",
    "evals/cases.csv": 'a,__expected\nx,"not-icontains-all: a,b"\n',
  },
  harbor: {
    "tasks/a/task.toml": '[verifier]\ntimeout_sec = 9.0\n[environment]\nworkdir = "/app"\n',
    "tasks/a/instruction.md": "# canary\nRead /app/a.txt.",
    "tasks/a/environment/Dockerfile":
      'FROM a\n# b\nARG c\nENV TZ=UTC\nWORKDIR /app\nCOPY ["*.txt", "./"]\nRUN --a apt-get update && \\\n ls /app\n',
    "tasks/a/environment/.dockerignore": "*.log\n!a.log\n",
    "tasks/a/environment/a.txt": "A",
    "tasks/a/tests/test.sh": "true",
  },
  tables: {
    "evals/tasks.csv": 'Title\nid;question;answer;files\na;"A\nB?";4,5;a.txt\nb;C?;1 May 2021;\nc;D?;Oslo;\n',
    "evals/qa.jsonl": '{"question": "A?", "answer": "(4)", "tolerance": 1, "regex": "a", "critical": true}\n',
  },
};

/** The suite of these files, with no git process, so that thousands can be read. */
export function readAll(texts) {
  const files = new Map(Object.entries<string>({ ...BASIS, ...texts }).map(([path, text]) => [path, textFile(text)]));
  const revision = {
    entries: new Map([...files.keys()].sort().map((path) => [path, { kind: "file" }])),
    read: async (paths) => new Map([...paths].flatMap((path) => (files.has(path) ? [[path, files.get(path)]] : []))),
  };
  return readSuite(revision, { configFile: "regression-tax.yml" });
}

export const PIECES = [
  ..."a1 \t\n\r-:,;.\"'`[]{}()<&*!#|/\\$%?\0é",
  ...["---\n", "../", "](", "{{", "}}", "{#", "&a ", "*a", "- ", '\\"', "a: ", "1,", "a/", "\\\n", "file://", "**/"],
];

const WORDS = [
  "",
  ".",
  "..",
  "/",
  "*",
  "__proto__",
  "constructor",
  "toString",
  "$ref",
  "not",
  "type",
  "path",
  "assert",
];
const noise = fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 6 });
const word = fc.oneof(
  fc.constantFrom(...WORDS),
  noise,
  noise.map((text) => `file://${text}`),
);
export const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    word,
    fc.constantFrom(null, true, 0, -1, 1.5, 1e300),
    fc.array(tie("value"), { maxLength: 2 }),
    fc.dictionary(word, tie("value"), { maxKeys: 2 }),
  ),
}));

export const slotsIn = (holder) =>
  typeof holder === "object" && holder
    ? Object.keys(holder).flatMap((key) => [[holder, key], ...slotsIn(holder[key])])
    : [];

/** Keeps the syntax, and puts another value in one place. */
const withValue = (path, text) =>
  fc.tuple(fc.nat(999), value).map(([place, other]) => {
    const root = { data: parse(text) };
    const slots = slotsIn(root);
    const [holder, key] = slots[place % slots.length];
    holder[key] = other;
    return path.endsWith(".json") ? JSON.stringify(root.data) : stringify(root.data);
  });

const withNoise = (text) =>
  fc
    .array(fc.tuple(fc.nat(text.length), fc.nat(4), noise), { minLength: 1, maxLength: 3 })
    .map((edits) => edits.reduce((rest, [at, cut, put]) => rest.slice(0, at) + put + rest.slice(at + cut), text));

export const spoilt = (files) =>
  fc
    .constantFrom(...Object.entries<string>(files))
    .chain(([path, text]) =>
      fc
        .oneof(withNoise(text), ...(/\.(json|ya?ml)$/.test(path) ? [withValue(path, text)] : []))
        .map((changed) => ({ ...files, [path]: changed })),
    );
