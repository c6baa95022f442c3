import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { Budget } from "../../src/models/budget.ts";
import { Gateway } from "../../src/models/gateway.ts";
import { DEFAULT_OUTPUT_TOKENS } from "../../src/models/settings.ts";
import { Tape } from "../../src/models/tape.ts";
import { temporaryFolder } from "../support/repository.ts";

export const PROTOCOL_NAMES = ["anthropic", "openai", "openai-compatible"];

export const HELLO = { system: "Be brief.", messages: [{ role: "user", text: "Hello" }], tools: [] };

/** A server on loopback that leaves the whole response to `answer`. `seen` has each request. */
export async function serve(answer) {
  const seen = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    seen.push({ method, url, headers, body: await text(request) });
    answer(response, seen.at(-1));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, seen, server };
}

export const json = (response, value, status = 200) =>
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));

/** One run's gateway to one model. Runs with the same `folder` share a tape. */
export function openGateway(name, env, { folder = temporaryFolder(), prices = {}, caps = {}, tuning, ...limits } = {}) {
  const config = {
    concurrency: 8,
    prices,
    limits: { outputTokens: DEFAULT_OUTPUT_TOKENS, callSeconds: 60, ...limits },
  };
  const tape = new Tape({ folder });
  const gateway = new Gateway(config, env, tape);
  const budget = new Budget({ tokens: 1e9, ...caps });
  onTestFinished(() => {
    gateway.close();
    tape.close();
  });
  return {
    folder,
    spent: budget.spent,
    ask: (request = {}, trial = 0) =>
      gateway.model(name, { trial, priority: 0, budget }, tuning).complete({ ...HELLO, ...request }),
    taped: () =>
      readdirSync(folder)
        .map((file) => readFileSync(join(folder, file), "utf8"))
        .join(),
  };
}
