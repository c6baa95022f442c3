import { type DoctorFinding, examine } from "../commands/doctor.ts";
import { librarySource } from "../compare/load.ts";
import { projectAt } from "../compare/project.ts";
import { messageOf } from "../errors.ts";
import { openCommit } from "../git/revision.ts";
import { readLibrary } from "../library/read.ts";
import { counted } from "../words.ts";
import type { Job } from "./job.ts";
import { repositoryWith } from "./load.ts";
import { when } from "./rest.ts";
import type { PERMISSIONS } from "./workflow.ts";

/** GitHub cannot be asked what a token may do, so each permission is tried. Each gives what it did. */
const USES: Record<(typeof PERMISSIONS)[number], (job: Job, commit: string) => Promise<string>> = {
  async "actions: read"({ github, gate }) {
    await github.artifacts(gate.slug);
    return "Listed the artifacts.";
  },
  async "checks: write"({ github, gate }, commit) {
    await github.annotate(commit, { name: nameOf(gate), title: "The token can annotate lines", annotations: [] });
    return `Added the check "${nameOf(gate)}" to this commit.`;
  },
  async "contents: read"({ github }, commit) {
    await github.distance(commit, commit);
    return "Read this commit.";
  },
  async "pull-requests: write"({ github }) {
    const pull = await github.latestPullRequest();
    if (pull === undefined) return "Can read. Writing was not tried, because there is no pull request yet.";
    // GitHub checks the permission first and then refuses the empty text, so nothing is posted.
    await github.addComment(pull, "").catch(when([422], undefined));
    return `May comment on pull request ${pull}. Nothing was posted.`;
  },
  async "statuses: write"({ github, gate, runUrl }, commit) {
    const description = "The token can set statuses";
    await github.setStatus(commit, { context: nameOf(gate), state: "success", description, url: runUrl });
    return `Set the status "${nameOf(gate)}" on this commit.`;
  },
};

/** Never the required status, since the commit may be a pull request's head. */
const nameOf = ({ context }: Job["gate"]): string => `${context} doctor`;

/** What `doctor` checks, under the config at that commit, and then the token. */
export async function examineJob(job: Job, commit: string): Promise<DoctorFinding[]> {
  const permissions = Object.entries(USES).map(([permission, use]) => {
    const subject = `Permission ${permission}`;
    return use(job, commit).then(
      (text) => ({ subject, ok: true, text }),
      (error) => ({
        subject,
        ok: false,
        text: `GitHub answered "${messageOf(error)}". Add "${permission}" to the job's permissions, or to the app whose token it uses.`,
      }),
    );
  });
  const setUp = examineSetUp(job, commit).catch((error) => [{ subject: "Set-up", ok: false, text: messageOf(error) }]);
  return (await Promise.all([setUp, ...permissions])).flat();
}

async function examineSetUp(job: Job, commit: string): Promise<DoctorFinding[]> {
  const { configFile } = job.gate;
  const revision = await openCommit(await repositoryWith(job, [commit]), commit);
  const { project } = await projectAt(revision, configFile);
  const { library } = await readLibrary(revision, await librarySource({ revision, project }));
  const { tasks } = project.suite;
  const text = `Found ${counted(library.skills.length, "skill")} and ${counted(tasks.length, "task")}.`;
  return [
    { subject: `Config ${configFile}`, ok: true, text },
    ...(await examine(project.config, { stateFolder: job.stateFolder, library, tasks })),
  ];
}
