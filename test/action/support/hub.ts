import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { repository } from "../../support/repository.ts";
import { serveGit } from "./git-server.ts";
import { serveRest } from "./rest-api.ts";
import { serveBlob, serveResults } from "./results-service.ts";

export const REPOSITORY = { id: 1, name: "skills", owner: { login: "example" }, default_branch: "main" };
export const FORK = { id: 2, name: "skills", owner: { login: "contributor" } };
export const BOT = "github-actions[bot]";

/**
 * A GitHub on loopback around one real git repository: the REST API, git over HTTP, the cache and artifacts. It holds
 * each token to its permissions, and requests to GitHub's limits. `intercept` may answer or delay a REST request.
 */
export async function localGitHub(files, { enterprise = false } = {}) {
  let ids = 0;
  const hub = {
    repo: repository(files),
    nextId: () => ++ids,
    tokens: new Map(),
    access: { maintainer: "write", owner: "admin", reader: "read" },
    pulls: [],
    comments: [],
    lineComments: [],
    reactions: [],
    statuses: [],
    checks: [],
    artifacts: [],
    caches: [],
    blobs: new Map(),
    requests: [],
    identityTokens: [],
    intercept: undefined,
    delayResults: undefined,
    apiPath: enterprise ? "/api/v3" : "/api",
    origin: "",
    serverUrl: "",
  };
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, hub.origin);
    const call = { method: request.method, url, headers: request.headers, raw: await buffer(request) };
    const { status = 200, headers = {}, body = "" } = await serviceFor(hub, url.pathname)(hub, call);
    const isJson = typeof body === "object" && !Buffer.isBuffer(body);
    response.writeHead(status, { ...(isJson && { "content-type": "application/json" }), ...headers });
    response.end(isJson ? JSON.stringify(body) : body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  hub.origin = `http://127.0.0.1:${server.address().port}`;
  // The toolkit takes any other host for Enterprise Server. Git itself resolves such a name to loopback.
  hub.serverUrl = enterprise ? hub.origin : hub.origin.replace("127.0.0.1", "github.localhost");
  return hub;
}

function serviceFor(hub, path) {
  if (path.startsWith(`${hub.apiPath}/`)) return serveRest;
  if (path.startsWith("/twirp/")) return serveResults;
  if (path === "/identity") return serveIdentity;
  return path.startsWith("/store/") ? serveBlob : serveGit;
}

/** The runner's OIDC service. Each token is a new one. */
function serveIdentity(hub, { url }) {
  hub.identityTokens.push({ value: `identity-${hub.nextId()}`, audience: url.searchParams.get("audience") });
  return { body: hub.identityTokens.at(-1) };
}
