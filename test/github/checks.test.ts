import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { configSchema } from "../../src/config/schema.ts";
import { workflowFor } from "../../src/github/workflow.ts";
import { departuresOf } from "./openapi.ts";

const filesIn = (folder, ending) =>
  readdirSync(folder).flatMap((name) => (name.endsWith(ending) ? `${folder}/${name}` : []));

const workflowsIn = (page) =>
  [...readFileSync(page, "utf8").matchAll(/^```ya?ml\n(.*?)^```/gms)].flatMap(([, block]) =>
    /^jobs:/m.test(block) ? [[page, block]] : [],
  );

/** actionlint 1.7.12 knows that action's inputs from before `client-id` replaced `app-id`. */
const STALE =
  '"(app-id" which is required by|client-id" is not defined in) action "actions/create-github-app-token@v3"';

function actionlint(input) {
  const { error, status, stdout, stderr } = spawnSync(process.env.ACTIONLINT ?? "actionlint", ["-ignore", STALE, "-"], {
    input,
    encoding: "utf8",
  });
  if (error) throw new Error("These tests need actionlint. Put it on PATH, or set ACTIONLINT to its program.");
  return { status, output: stdout + stderr };
}

test.each([
  ...["anthropic/m", "openai/m", "openai-compatible/m", "vertex/m"].map((model) => [
    `the workflow for ${model}`,
    workflowFor({ config: configSchema.parse({ model }), configFile: "a b/gate.yml" }).text,
  ]),
  ...["examples", ".github/workflows"]
    .flatMap((folder) => filesIn(folder, ".yml"))
    .map((file) => [file, readFileSync(file, "utf8")]),
  ...[...filesIn(".", ".md"), ...filesIn("docs", ".md")].flatMap(workflowsIn),
])("actionlint accepts %s", (_, workflow) => {
  expect(actionlint(workflow)).toEqual({ status: 0, output: "" });
});

test("the check against OpenAPI finds a wrong value, a misspelt property and an unknown parameter", () => {
  const request = (body, query = "") => ({
    method: "POST",
    template: "/repos/{owner}/{repo}/statuses/{sha}",
    url: new URL(`http://localhost/${query}`),
    body,
  });
  expect(departuresOf(request({ state: "success" }))).toEqual([]);
  for (const wrong of [
    request({ state: "neutral" }),
    request({ state: "error", url: "" }),
    request({ state: "error" }, "?a"),
  ]) {
    expect(departuresOf(wrong)).toHaveLength(1);
  }
});
