import { join } from "node:path";
import { modelServer } from "../../support/model-server.ts";
import { temporaryFolder } from "../../support/repository.ts";
import { LINES, shopFiles, shopkeeper } from "../../support/shop.ts";
import { BOT, FORK, localGitHub, REPOSITORY } from "./hub.ts";
import { addComment } from "./rest-api.ts";
import { runAction } from "./runner.ts";

/** A probe, or a run with one of the harmful change's two lines taken out. */
export function isDiagnosis({ users, outputs }) {
  const heard = (line) => outputs.some((output) => output.includes(line));
  return users.some((turn) => /Use \w+\.txt|Check/.test(turn)) || heard(LINES.grounding) !== heard(LINES.harmless);
}

/** The shop, or another library, on a local GitHub, with the things that people do there. Each gives the event that GitHub would send. */
export async function openStory({
  node = process.execPath,
  files = {},
  library = shopFiles(files),
  script = shopkeeper,
  enterprise = false,
} = {}) {
  const [model, hub] = await Promise.all([modelServer(script), localGitHub(library, { enterprise })]);
  const { git, commit } = hub.repo;
  const machines = temporaryFolder();
  const busy = new Set();

  function commitOn(start, changes) {
    git("checkout", "-q", "--detach", start);
    return commit(changes);
  }

  function event(name, payload, { ref = "refs/heads/main", sha = git("rev-parse", "main"), head = {} } = {}) {
    const own = { head_repository_id: REPOSITORY.id, head_sha: sha, head_branch: ref.replace("refs/heads/", "") };
    return {
      name,
      ref,
      sha,
      payload: structuredClone(name === "schedule" ? payload : { repository: REPOSITORY, ...payload }),
      workflow_run: { id: hub.nextId(), event: name, repository_id: REPOSITORY.id, ...own, ...head },
      readOnlyCache: ["issue_comment", "workflow_run", "pull_request_target"].includes(name),
    };
  }

  /** Like hosted runners, machines all have the same paths, unless two are in use at once. */
  async function run(occasion, options = {}) {
    let slot = 0;
    while (busy.has(slot)) slot++;
    busy.add(slot);
    const settings = { node, machine: join(machines, String(slot)), secrets: model.env, ...options };
    const before = model.requests.length;
    const result = await runAction(hub, occasion, settings).finally(() => busy.delete(slot));
    return { ...result, paid: model.requests.length - before };
  }

  function pushToMain(changes, start = "main") {
    git("update-ref", "refs/heads/main", commitOn(start, changes));
    return event("push", {});
  }

  function openPull(changes, { fork = false, base = "main", branch = "change" } = {}) {
    const number = hub.pulls.length + 1;
    const repo = fork ? FORK : REPOSITORY;
    const head = { ref: branch, label: `${repo.owner.login}:${branch}`, repo, sha: "" };
    const data = { number, state: "open", head, base: { ref: base, sha: git("rev-parse", base), repo: REPOSITORY } };
    hub.pulls.push(data);
    const all = () => hub.comments.filter((comment) => comment.pull === number && comment.user.login === BOT);
    const pull = {
      data,
      event: () =>
        event(
          "pull_request",
          { pull_request: data },
          {
            ref: `refs/pull/${number}/merge`,
            sha: "0".repeat(40),
            head: { head_repository_id: repo.id, head_sha: head.sha, head_branch: branch },
          },
        ),
      check: (options = {}) => run(pull.event(), options),
      push(more, { force = false } = {}) {
        head.sha = commitOn(force ? base : head.sha, more);
        git("update-ref", `refs/pull/${number}/head`, head.sha);
        return pull;
      },
      comment: (login, body) =>
        event("issue_comment", {
          action: "created",
          issue: { number, pull_request: { url: "" } },
          comment: addComment(hub, number, login, body),
          sender: { login, type: login.endsWith("[bot]") ? "Bot" : "User" },
        }),
      say: (login, body, options = {}) => run(pull.comment(login, body), options),
      completed: () =>
        event("workflow_run", {
          workflow_run: { event: "pull_request", head_sha: head.sha, head_branch: branch, head_repository: repo },
        }),
      enqueue() {
        const base_sha = git("rev-parse", "main");
        const sha = squashed();
        const ref = `refs/heads/gh-readonly-queue/main/pr-${number}-${base_sha}`;
        git("update-ref", ref, sha);
        return event("merge_group", { merge_group: { base_sha, head_sha: sha, head_ref: ref } }, { ref, sha });
      },
      merge(sha = squashed()) {
        git("update-ref", "refs/heads/main", sha);
        Object.assign(data, { state: "closed", merged_at: new Date().toISOString(), merge_commit_sha: sha });
        return event("push", {});
      },
      /** The gates' own comments, and the bot's replies. */
      results: () => all().filter(({ body }) => body.startsWith("<!--")),
      replies: () => all().flatMap(({ body }) => (body.startsWith("<!--") ? [] : body)),
      text: () => pull.results()[0]?.body,
      status: (context = "regression-tax") => statusOf(head.sha, context),
    };
    function squashed() {
      git("checkout", "-q", "--detach", "main");
      git("merge", "-q", "--squash", head.sha);
      return commit();
    }
    return pull.push(changes, { force: true });
  }

  const statusOf = (sha, context = "regression-tax") =>
    hub.statuses.findLast((status) => status.sha === sha && status.context === context)?.state;

  /** Holds the model's calls from now until `release`, or only those that `only` picks. `reached` resolves at the first. */
  function holdModel({ after = 0, only = (_) => true } = {}) {
    const hold = {};
    const released = new Promise((resolve) => Object.assign(hold, { release: resolve }));
    const reached = new Promise((resolve) => Object.assign(hold, { reach: resolve }));
    let calls = 0;
    model.script = async (request) => {
      if (calls++ >= after && only(request)) {
        hold.reach();
        await released;
      }
      return script(request);
    };
    return { reached, release: hold.release };
  }

  return { hub, model, event, run, pushToMain, openPull, statusOf, holdModel };
}
