import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { inputsSchema } from "../../src/action/inputs.ts";
import { configSchema } from "../../src/config/schema.ts";
import { ACTION, workflowFor } from "../../src/github/workflow.ts";
import { table } from "../../src/report/markdown.ts";
import { METADATA } from "./support/runner.ts";

const PAGE = "docs/github.md";
const read = (path) => readFileSync(path, "utf8");

test("the page's tables are action.yml's", async () => {
  const rows = (entries, more) =>
    Object.entries(entries).map(([name, entry]) => [`\`${name}\``, ...more(entry), entry.description]);
  const tables = [
    table([
      ["Input", "Default", "Meaning"],
      ...rows(METADATA.inputs, (input) => [input.default ? `\`${input.default}\`` : ""]),
    ]),
    table([["Output", "Meaning"], ...rows(METADATA.outputs, () => [])]),
  ];
  const page = read(PAGE).replace(
    /(?<=<!-- From action\.yml.*\n)[\s\S]*(?=<!-- End -->)/,
    () => `\n${tables.join("\n\n")}\n\n`,
  );
  expect(page).toContain("| `shard` |");
  await expect(page).toMatchFileSnapshot(`../../${PAGE}`);
});

test("the Action reads the inputs that action.yml declares", () => {
  expect(Object.keys(inputsSchema.shape)).toEqual(Object.keys(METADATA.inputs));
});

const written = (config, settings = {}) => workflowFor({ config: configSchema.parse(config), ...settings });

test("the examples with a key and without one are the workflows that init writes", () => {
  const config = { model: "anthropic/any" };
  expect(read("examples/gate.yml")).toBe(written(config).text);
  expect(read("examples/identity.yml").replace(/^#.*\n/gm, "")).toBe(written(config, { keyless: true }).text);
});

test("a workflow gets what the model, the judge and the other models need, and its own config", () => {
  const config = { model: "anthropic/a", judge: "openai/b", also: [{ model: "vertex/c" }] };
  const { text, steps } = written(config, { configFile: "a: b/regression-tax.yml", branch: "true" });
  const { on, jobs } = parse(text);
  const [step] = jobs.gate.steps;
  const sources = Object.values(step.env).map((value) => value.slice(4, -3));
  expect(sources).toEqual(
    expect.arrayContaining(["secrets.ANTHROPIC_API_KEY", "secrets.OPENAI_API_KEY", "vars.ANTHROPIC_VERTEX_PROJECT_ID"]),
  );
  expect([jobs.gate.permissions["id-token"], step.with.config, on.push.branches]).toEqual([
    "write",
    "a: b/regression-tax.yml",
    ["true"],
  ]);
  for (const name of [...Object.keys(step.env), '"regression-tax/a-b"']) expect(steps.join()).toContain(name);
});

test.each(readdirSync("examples").filter((name) => name.endsWith(".yml")))(
  "%s gives the Action only inputs that it has",
  (name) => {
    const steps = Object.values(parse(read(`examples/${name}`)).jobs).flatMap((job) => job.steps);
    const ours = steps.filter(({ uses }) => uses === ACTION);
    expect(ours).not.toEqual([]);
    expect(Object.keys(METADATA.inputs)).toEqual(
      expect.arrayContaining(ours.flatMap((step) => Object.keys(step.with ?? {}))),
    );
  },
);
