import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { blobUrl } from "./results-service.ts";

const MOST_WRITES = 80;

export const refusal = (status, message, headers = {}) => ({ status, headers, body: { message } });
const created = (body) => ({ status: 201, body });

export function addComment(hub, pull, login, body) {
  const id = hub.nextId();
  const created_at = new Date().toISOString().replace(/\.\d+/, "");
  const html_url = `${hub.serverUrl}/example/skills/pull/${pull}#issuecomment-${id}`;
  hub.comments.push({ id, pull, user: { login }, body, created_at, html_url });
  return hub.comments.at(-1);
}

function page(items, { url }) {
  const size = Math.min(100, Number(url.searchParams.get("per_page") ?? 30));
  const number = Number(url.searchParams.get("page") ?? 1);
  const next = new URL(url);
  next.searchParams.set("page", String(number + 1));
  const headers = items.length > number * size ? { link: `<${next}>; rel="next"` } : {};
  return { headers, body: items.slice((number - 1) * size, number * size) };
}

const pullOf = (hub, number) => hub.pulls.find((pull) => pull.number === Number(number));
const badBody = (body) =>
  (body === "" || Buffer.byteLength(body) > 65_536) && refusal(422, "Body is blank or too long");

function orMissing(answer) {
  try {
    return answer();
  } catch {
    return refusal(404, "Not Found");
  }
}

function isInDiff(hub, pull, { path, line, start_line = line }) {
  const diff = hub.repo.git("diff", `${pull.base.ref}...${pull.head.sha}`, "--", path);
  return [...diff.matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))?/gm)].some(
    ([, start, length = 1]) => start_line >= Number(start) && line < Number(start) + Number(length),
  );
}

function writeTree(hub, { base_tree, tree }) {
  const env = { PATH: process.env.PATH, GIT_INDEX_FILE: join(hub.repo.root, ".git/api-index") };
  const git = (args, input = "") => execFileSync("git", args, { cwd: hub.repo.root, env, input }).toString().trim();
  git(["read-tree", base_tree ?? "--empty"]);
  for (const { path, mode, content } of tree) {
    git(["update-index", "--add", "--cacheinfo", mode, git(["hash-object", "-w", "--stdin"], content), path]);
  }
  return git(["write-tree"]);
}

function moveRef(hub, ...args) {
  try {
    hub.repo.git("update-ref", ...args);
    return { body: {} };
  } catch {
    return refusal(422, "The reference exists, or the update is not a fast forward");
  }
}

/** The method and the path as GitHub's OpenAPI description has it, the permission needed, and the answer. */
const ROUTES = [
  ["GET /pulls/{pull_number}", "pull-requests", (hub, _, number) => ({ body: pullOf(hub, number) })],
  [
    "GET /pulls",
    "pull-requests",
    (hub, call) =>
      page(
        hub.pulls
          .filter(({ state }) => ["all", state].includes(call.url.searchParams.get("state") ?? "open"))
          .filter(({ head }) => [null, head.label].includes(call.url.searchParams.get("head")))
          .reverse(),
        call,
      ),
  ],
  [
    "GET /commits/{commit_sha}/pulls",
    "pull-requests",
    (hub, _, sha) => ({ body: hub.pulls.filter((pull) => pull.merge_commit_sha === sha) }),
  ],
  [
    "GET /compare/{basehead}",
    "contents",
    ({ repo }, _, basehead) =>
      orMissing(() => {
        const [behind_by, ahead_by] = repo.git("rev-list", "--left-right", "--count", basehead).split("\t").map(Number);
        return { body: { ahead_by, behind_by, base_commit: { sha: repo.git("rev-parse", basehead.split("...")[0]) } } };
      }),
  ],
  [
    "GET /collaborators/{username}/permission",
    "metadata",
    (hub, _, login) => ({ body: { permission: hub.access[login] ?? "none" } }),
  ],
  [
    "GET /issues/{issue_number}/comments",
    "pull-requests",
    (hub, call, number) =>
      page(
        hub.comments.filter(({ pull }) => pull === Number(number)),
        call,
      ),
  ],
  [
    "POST /issues/{issue_number}/comments",
    "pull-requests",
    (hub, { body, login }, number) => badBody(body.body) || created(addComment(hub, Number(number), login, body.body)),
  ],
  [
    "PATCH /issues/comments/{comment_id}",
    "pull-requests",
    (hub, { body }, id) =>
      badBody(body.body) || {
        body: Object.assign(
          hub.comments.find((comment) => comment.id === Number(id)),
          body,
        ),
      },
  ],
  [
    "DELETE /issues/comments/{comment_id}",
    "pull-requests",
    (hub, _, id) => {
      hub.comments = hub.comments.filter((comment) => comment.id !== Number(id));
      return { status: 204 };
    },
  ],
  [
    "POST /issues/comments/{comment_id}/reactions",
    "pull-requests",
    (hub, { body }, id) => created({ id: hub.reactions.push({ comment: Number(id), ...body }) }),
  ],
  [
    "GET /pulls/{pull_number}/comments",
    "pull-requests",
    (hub, call, number) =>
      page(
        hub.lineComments.filter(({ pull }) => pull === Number(number)),
        call,
      ),
  ],
  [
    "POST /pulls/{pull_number}/reviews",
    "pull-requests",
    (hub, { body: { comments }, login }, number) => {
      if (!comments.every((comment) => isInDiff(hub, pullOf(hub, number), comment))) {
        return refusal(422, "Line must be part of the diff");
      }
      hub.lineComments.push(...comments.map((comment) => ({ ...comment, pull: Number(number), user: { login } })));
      return { body: {} };
    },
  ],
  [
    "GET /commits/{ref}/statuses",
    "statuses",
    (hub, call, ref) => page(hub.statuses.filter(({ sha }) => sha === ref).reverse(), call),
  ],
  [
    "POST /statuses/{sha}",
    "statuses",
    (hub, { body }, sha) =>
      /^[^\u{10000}-\u{10ffff}]{0,140}$/u.test(body.description)
        ? created({ id: hub.statuses.push({ sha, ...body }) })
        : refusal(422, "The description is not allowed"),
  ],
  [
    "POST /check-runs",
    "checks",
    (hub, { body }) =>
      body.output.annotations.length > 50
        ? refusal(422, "Too many annotations")
        : created({ id: hub.checks.push(body) }),
  ],
  [
    "GET /actions/artifacts",
    "actions",
    (hub, { url }) => ({
      body: { artifacts: hub.artifacts.filter(({ name }) => name === url.searchParams.get("name")) },
    }),
  ],
  [
    "GET /actions/runs/{run_id}",
    "actions",
    (hub, _, id) => ({
      body: hub.artifacts.map((artifact) => artifact.workflow_run).find((run) => run.id === Number(id)),
    }),
  ],
  [
    "GET /actions/artifacts/{artifact_id}/{archive_format}",
    "actions",
    (hub, _, id) => ({ status: 302, headers: { location: blobUrl(hub, id) } }),
  ],
  [
    "GET /branches/{branch}",
    "contents",
    ({ repo }, _, branch) =>
      orMissing(() => {
        const [sha, tree] = repo.git("rev-parse", `refs/heads/${branch}`, `refs/heads/${branch}^{tree}`).split("\n");
        return { body: { commit: { sha, commit: { tree: { sha: tree } } } } };
      }),
  ],
  [
    "GET /contents/{path}",
    "contents",
    ({ repo }, { url }, path) =>
      orMissing(() => {
        const text = repo.git("show", `${url.searchParams.get("ref")}:${path}`);
        return { body: { content: Buffer.from(text).toString("base64") } };
      }),
  ],
  ["POST /git/trees", "contents", (hub, { body }) => created({ sha: writeTree(hub, body) })],
  [
    "POST /git/commits",
    "contents",
    ({ repo }, { body: { tree, message, parents } }) =>
      created({ sha: repo.git("commit-tree", tree, "-m", message, ...parents.flatMap((parent) => ["-p", parent])) }),
  ],
  ["POST /git/refs", "contents", (hub, { body }) => moveRef(hub, body.ref, body.sha, "")],
  [
    "PATCH /git/refs/{ref}",
    "contents",
    (hub, { body }, ref) =>
      moveRef(hub, `refs/${ref}`, body.sha, ...(body.force ? [] : [hub.repo.git("rev-parse", `${body.sha}^`)])),
  ],
].map(([route, permission, answer]) => {
  const [method, path] = route.split(" ");
  const pattern = new RegExp(`^/repos/example/skills${path.replace(/\{\w+\}/g, "([^/]+)")}$`);
  return { method, template: `/repos/{owner}/{repo}${path}`, pattern, permission, answer };
});

ROUTES.push({
  method: "GET",
  template: "/user",
  pattern: /^\/user$/,
  permission: "metadata",
  answer: (_, { login }) =>
    login.endsWith("[bot]") ? refusal(403, "Resource not accessible by integration") : { body: { login } },
});

export async function serveRest(hub, { method, url, headers, raw }) {
  const path = url.pathname.slice(hub.apiPath.length);
  const route = ROUTES.find((found) => found.method === method && found.pattern.test(path));
  const token = headers.authorization?.split(" ")[1];
  const grant = hub.tokens.get(token);
  const body = raw.length > 0 ? JSON.parse(raw) : undefined;
  const call = { method, url, template: route?.template, token, login: grant?.login, body };
  hub.requests.push(call);
  if (!grant) return refusal(401, "Bad credentials");
  if (!route) return refusal(404, "Not Found");
  const level = { metadata: "read", ...grant.permissions }[route.permission];
  if (!level || (method !== "GET" && level !== "write")) return refusal(403, "Resource not accessible by integration");
  if (hub.requests.filter((made) => made.token === token && made.method !== "GET").length > MOST_WRITES) {
    return refusal(403, "You have exceeded a secondary rate limit");
  }
  const parameters = route.pattern.exec(path).slice(1).map(decodeURIComponent);
  return (await hub.intercept?.(call)) ?? route.answer(hub, call, ...parameters);
}
