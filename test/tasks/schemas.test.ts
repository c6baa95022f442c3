import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { jsonSchemas } from "../../scripts/json-schemas.ts";
import { GRADERS } from "../../src/tasks/graders/index.ts";
import { config, TASKS } from "../support/shop.ts";

const saved = (name) => JSON.parse(readFileSync(`schemas/${name}`, "utf8"));
const accepts = (name) => {
  const validate = new Ajv({ strict: false }).compile(saved(name));
  return (yaml) => validate(parse(yaml));
};
const MANUAL = readFileSync("docs/tasks.md", "utf8");

test.each(Object.entries(jsonSchemas()))("schemas/%s is current (npm run schemas)", (name, schema) => {
  expect(saved(name)).toEqual(schema);
});

test("the schemas accept good files and catch a misspelt key", () => {
  const [isConfig, isTasks] = [accepts("config.schema.json"), accepts("tasks.schema.json")];
  expect([isConfig(config("gate: { threshold: 0 }")), isConfig(config("gate: { treshold: 0 }"))]).toEqual([
    true,
    false,
  ]);
  expect([isTasks(TASKS), isTasks(TASKS.replace("number", "numbr"))]).toEqual([true, false]);
  expect(isTasks("- { id: 1, prompt: Go., expect: [{ exact: 007 }, { not: { loads: tea } }] }")).toBe(true);
  expect(isTasks(/```yaml\n(.*?)```/s.exec(MANUAL)[1])).toBe(true);
});

test("the manual names every check and option", () => {
  const keys = GRADERS.flatMap(({ schema }) => Object.keys(schema.shape));
  expect(keys.filter((key) => !new RegExp(`\`${key}[\`:]`).test(MANUAL))).toEqual([]);
});
