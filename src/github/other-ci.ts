import { InputError, messageOf } from "../errors.ts";
import type { PullRequest } from "./api.ts";
import type { Job } from "./job.ts";
import { connect, openClient } from "./rest.ts";

/** Names a pull request where no event does. */
export interface PullRequestAddress {
  repo: string;
  pullRequest: number;
  serverUrl: string;
  apiUrl?: string;
  botLogin?: string;
}

export async function openPullRequest(
  address: PullRequestAddress,
  token: string,
  warn: Job["warn"],
): Promise<Pick<Job, "github" | "bot" | "remote"> & { pull: PullRequest }> {
  const [, owner, repo] = /^([\w.-]+)\/([\w.-]+)$/.exec(address.repo) ?? [];
  if (!owner || !repo) throw new InputError(`--repo ${address.repo}: write it as owner/name.`);
  if (!/^https?:/.test(address.serverUrl) || !URL.canParse(address.serverUrl)) {
    throw new InputError(`--server-url ${address.serverUrl}: give an address such as https://github.example.com.`);
  }
  const server = new URL(address.serverUrl);
  const connection = { apiUrl: address.apiUrl ?? apiUrlOf(server), token, warn };
  const github = connect({ owner, repo }, connection);
  const pull = await github.pullRequest(address.pullRequest).catch((error) => {
    throw new InputError(
      `Cannot read pull request ${address.pullRequest} of ${address.repo} (${messageOf(error)}). Check the number, the address and GITHUB_TOKEN.`,
    );
  });
  if (!pull.open) throw new InputError(`Pull request ${pull.number} of ${address.repo} is closed. Name an open one.`);
  const bot =
    address.botLogin ??
    (await openClient(connection)
      .rest.users.getAuthenticated()
      .then(
        ({ data }) => data.login,
        (error) => {
          throw new InputError(
            `Cannot tell whom the token writes as (${messageOf(error)}). Give --bot-login "NAME[bot]".`,
          );
        },
      ));
  return { github, pull, bot, remote: { url: `${server.origin}/${owner}/${repo}.git`, token } };
}

/** GitHub's own hosts have the API on a subdomain, and Enterprise Server has it on a path. */
export const apiUrlOf = ({ host, origin }: URL): string =>
  host === "github.com" || host.endsWith(".ghe.com") ? `https://api.${host}` : `${origin}/api/v3`;
