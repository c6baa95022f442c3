import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { InputError, messageOf } from "../../../errors.ts";
import type { Environment } from "../../../models/providers/provider.ts";
import { type AgentConfig, needsSystemSandbox } from "../../agent.ts";
import { Machine } from "./machine.ts";

const INSTALL = "apt-get install -y -q --no-install-recommends bubblewrap";
/** The image's package lists may be stale. Only Ubuntu 24.04 and later have the setting, which `-e` allows for. */
const PREPARE = `{ ${INSTALL} || { apt-get update -q && ${INSTALL}; }; } && sysctl -e -w kernel.apparmor_restrict_unprivileged_userns=0`;

/**
 * Installs bubblewrap and allows user namespaces, where the config needs them and GitHub throws the runner away after
 * the job. Anyone's own runner is left as it is.
 */
export async function prepareRunnerSandbox(config: AgentConfig, env: Environment = process.env): Promise<void> {
  if (!needsSystemSandbox(config) || env.RUNNER_ENVIRONMENT !== "github-hosted" || env.RUNNER_OS !== "Linux") return;
  const machine = await Machine.start({ env, megabytes: config.sandboxMegabytes, secret: [] }).catch(() => undefined);
  if (machine) return machine.close();
  await promisify(execFile)("sudo", ["-n", "sh", "-c", PREPARE], { env: { PATH: env.PATH } }).catch((error) => {
    throw new InputError(
      `The sandbox could not be prepared. Run this job on ubuntu-latest, outside a container. (${messageOf(error)})`,
    );
  });
}
