import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { InputError, messageOf } from "../../errors.ts";
import type { Environment } from "../../models/providers/provider.ts";
import { fillOnce } from "../sandbox/system/disk.ts";
import type { SandboxMachine } from "../sandbox/system/machine.ts";
import { type NpmRelease, PROGRAM, UNPACKED } from "./adapters/adapter.ts";

/** Shows the agent's program to every later command of the machine. */
export async function installAgent(
  machine: SandboxMachine,
  release: NpmRelease,
  env: Environment,
  version?: string,
): Promise<void> {
  const packages = await installRelease(release, env, version);
  machine.show(packages, PROGRAM);
  const { unpack } = release;
  if (!unpack) return;
  const folder = join(dirname(packages), "unpacked");
  await fillOnce(folder, async (draft) => {
    const { run, close } = machine.open({});
    const call = { ...unpack, mounts: ["--bind", draft, UNPACKED], signal: AbortSignal.timeout(300_000) };
    const { exitCode, stderr } = await run(call).finally(close);
    if (exitCode !== 0) throw new InputError(`The agent does not start. Check agentVersion.\n${stderr.slice(-600)}`);
  });
  machine.show(folder, UNPACKED);
}

/** Gives the folder of a release's packages, which the user's own npm fetches the first time. */
export async function installRelease(
  release: NpmRelease,
  env: Environment,
  version = release.version,
): Promise<string> {
  const { arch } = process;
  if (arch !== "x64" && arch !== "arm64")
    throw new InputError(`This agent has no build for ${arch}. Use x64 or arm64.`);
  const packages = release.packages(version, arch);
  const name = Object.values(packages).join(" and ");
  const aliases = Object.entries(packages).map(([alias, source]) => `${alias}@npm:${source}`);
  const cache = resolve(env.XDG_CACHE_HOME || join(homedir(), ".cache"), "regression-tax");
  const folder = join(cache, name.replace(/[^\w.]+/g, "-").replace(/^-/, ""));
  await fillOnce(folder, async (draft) => {
    const flags = ["--prefix", draft, "--ignore-scripts", "--no-audit", "--no-fund", "--no-save"];
    // From the new folder, so that no .npmrc in the checkout can name another registry.
    await promisify(execFile)("npm", ["install", ...flags, ...aliases], { cwd: draft, env }).catch((error) => {
      const reason = messageOf(error)
        .replace(/\/\/[^/\s]*@/g, "//")
        .slice(-600);
      throw new InputError(`npm could not install ${name}. Check agentVersion and npm's registry.\n${reason}`);
    });
  });
  return join(folder, "node_modules");
}
