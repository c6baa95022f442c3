import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { PERMISSIONS, permissionsIn } from "../action/support/runner.ts";
import { KEY, say } from "../support/model-server.ts";
import { config, HARMLESS } from "../support/shop.ts";
import { open } from "./nodes.ts";

const DOCTOR = { inputs: { doctor: true } };
const failuresIn = (log) => log.match(/^✗.*/gm) ?? [];

test("doctor makes one call, tries each permission, and sets no required status", async () => {
  const { run, event, openPull, hub } = await open({ script: () => say("Hello.") });
  openPull(HARMLESS);
  const { status, paid, log, summary, outputs } = await run(event("workflow_dispatch", {}), DOCTOR);
  expect([status, paid, failuresIn(log), outputs]).toEqual([0, 1, [], {}]);
  for (const entry of Object.entries(PERMISSIONS)) expect(log).toContain(`✓ Permission ${entry.join(": ")}`);
  expect(summary).toMatch(/^### ✅.*Model openai-compatible/s);
  expect(log + summary).not.toContain(KEY);
  expect([hub.comments, hub.statuses.map(({ context }) => context)]).toEqual([[], ["regression-tax doctor"]]);
});

test("doctor names a missing key and each missing permission in one run, with their fixes", async () => {
  const { run, event, openPull, model } = await open();
  openPull(HARMLESS);
  const { status, log } = await run(event("workflow_dispatch", {}), {
    ...DOCTOR,
    secrets: { OPENAI_API_KEY: model.env.OPENAI_API_KEY },
    permissions: { contents: "read", "pull-requests": "read" },
  });
  const fixes = ["actions: read", "checks: write", "pull-requests: write", "statuses: write"].map(
    (name) => `Add "${name}"`,
  );
  expect([status, failuresIn(log)]).toEqual([
    1,
    ["OPENAI_BASE_URL", ...fixes].map((fix) => expect.stringContaining(fix)),
  ]);
});

test("doctor still tries the token where the config is broken", async () => {
  const { run, event } = await open({ files: { "regression-tax.yml": config("sample: some") } });
  const { status, log } = await run(event("workflow_dispatch", {}), DOCTOR);
  expect([status, failuresIn(log)]).toEqual([1, [expect.stringContaining("regression-tax.yml:4")]]);
  expect(log).toContain("Writing was not tried");
});

/** Stands before the model, and trades identity tokens for one of its own. */
async function federation(model) {
  const assertions = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    response.setHeader("content-type", "application/json");
    if (request.url.includes("/oauth/token")) {
      assertions.push(JSON.parse(body).assertion);
      return response.end(JSON.stringify({ access_token: "traded-token", token_type: "Bearer", expires_in: 3600 }));
    }
    if (request.headers.authorization !== "Bearer traded-token") return response.writeHead(401).end("{}");
    const answer = await fetch(model.env.ANTHROPIC_BASE_URL + request.url, { method: "POST", body });
    response.writeHead(answer.status, { "content-type": answer.headers.get("content-type") }).end(await answer.text());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const ANTHROPIC_BASE_URL = `http://127.0.0.1:${server.address().port}`;
  return {
    assertions,
    secrets: { ANTHROPIC_BASE_URL, ANTHROPIC_FEDERATION_RULE_ID: "rule", ANTHROPIC_ORGANIZATION_ID: "org" },
  };
}

test("the job's OIDC token stands in for a key, and a job without one says which permission it lacks", async () => {
  const files = { "regression-tax.yml": config().replace("openai-compatible/", "anthropic/") };
  const { openPull, hub, model } = await open({ files });
  const { assertions, secrets } = await federation(model);
  const pull = openPull(HARMLESS);
  const without = await pull.check({ secrets });
  expect([without.status, without.paid, without.report.problems]).toEqual([
    1,
    0,
    [expect.stringContaining("id-token: write")],
  ]);

  expect(await pull.check({ secrets, permissions: permissionsIn("identity") })).toMatchObject({
    status: 0,
    warnings: [],
  });
  expect(hub.identityTokens).toEqual([{ value: assertions[0], audience: "https://api.anthropic.com" }]);
  expect(pull.text()).not.toMatch(/traded-token|identity-\d/);
});
