import { accessSync, constants, existsSync, lstatSync, readdirSync, readlinkSync, realpathSync } from "node:fs";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import { InputError } from "../../../errors.ts";
import { unique } from "../../../lists.ts";
import type { Environment } from "../../../models/providers/provider.ts";
import { isWithin } from "../../../paths.ts";
import { HOME, NoSystemSandbox, WORKSPACE } from "../sandbox.ts";
import type { SymbolicLinks } from "./disk.ts";

const MOUNTS_VARIABLE = "REGRESSION_TAX_MOUNTS";

const WRITABLE = [WORKSPACE, HOME, "/tmp", "/dev"];
const SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"];
/** What programs need from /etc. The rest of it can hold credentials. */
const SETTINGS = /^(alternatives|ld\.so\..*|os-release|fonts|mime\.types|perl|python3.*|java.*|libreoffice|R)$/;
const CERTIFICATES = ["/etc/ssl/certs", "/etc/ca-certificates", "/etc/pki/ca-trust", "/etc/pki/tls/certs"];

const PACKAGES = { bwrap: "bubblewrap", prlimit: "util-linux", nsenter: "util-linux" };

export type HostPrograms = Record<keyof typeof PACKAGES, string>;

function findOnPath(name: string, env: Environment): string | undefined {
  // A relative entry would let the checkout bring its own program.
  const folders = (env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.map((folder) => join(folder, name)).find(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

export function findPrograms(env: Environment): HostPrograms {
  if (process.platform !== "linux") {
    throw new NoSystemSandbox(
      "The system sandbox needs Linux. Run this in a Linux machine, such as WSL 2 or Lima, or in CI.",
    );
  }
  const find = (name: keyof HostPrograms): string => {
    const path = findOnPath(name, env);
    if (path) return path;
    throw new NoSystemSandbox(
      `The system sandbox needs ${name} on PATH. Run "sudo apt-get install ${PACKAGES[name]}".`,
    );
  };
  return { bwrap: find("bwrap"), prlimit: find("prlimit"), nsenter: find("nsenter") };
}

export const cannotStart = (reason: string): NoSystemSandbox =>
  new NoSystemSandbox(
    `The system sandbox cannot start (${reason.trim()}). It needs user namespaces. On Ubuntu, run "sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0"; in a container, allow them in its security profile.`,
  );

/** Further folders to show. They come from the environment alone, so that no file in a pull request can name one. */
export function extraFolders(env: Environment): string[] {
  const folders = (env[MOUNTS_VARIABLE] ?? "").split(delimiter).filter(Boolean);
  const bad = folders.find((folder) => !isAbsolute(folder) || !existsSync(folder));
  if (bad) throw new InputError(`${MOUNTS_VARIABLE} names "${bad}". Give absolute paths of folders that exist.`);
  // Bubblewrap would make the mount point through any link that an earlier command had left on the way.
  const clash = folders.find((folder) => WRITABLE.some((own) => isWithin(resolve(folder), own)));
  if (clash)
    throw new InputError(`${MOUNTS_VARIABLE} names "${clash}", where the sandbox has a folder of its own. Move it.`);
  return folders;
}

export const readOnly = (paths: readonly string[]): string[] => paths.flatMap((path) => ["--ro-bind-try", path, path]);

const isLink = (path: string): boolean => existsSync(path) && lstatSync(path).isSymbolicLink();

/** Those of the system's folders that are only links, as /bin is on most. */
export const hostLinks = (): SymbolicLinks =>
  new Map(SYSTEM.filter(isLink).map((path) => [path.slice(1), readlinkSync(path)]));

/** Arguments that show the host's programs. A `secret` folder among them, such as a checkout in /usr/src, is covered. */
export function hostMounts(extra: readonly string[], secret: readonly string[]): string[] {
  const shown = [...SYSTEM.filter((path) => existsSync(path) && !isLink(path)), ...extra];
  const settings = readdirSync("/etc").filter((name) => SETTINGS.test(name));
  const hidden = secret.filter((path) => existsSync(path)).map((path) => realpathSync(path));
  const covers = (folder: string): string[] => {
    const real = realpathSync(folder);
    const inside = hidden.filter((path) => `${path}/`.startsWith(join(real, "/")));
    // A cover inside another would have nowhere to go.
    const outermost = inside.filter((path) => !inside.some((other) => other !== path && isWithin(path, other)));
    const places = unique(outermost).map((path) => join(folder, path.slice(real.length)));
    return places.flatMap((place) => ["--tmpfs", place, "--remount-ro", place]);
  };
  return [
    ...readOnly([...shown, ...CERTIFICATES, ...settings.map((name) => `/etc/${name}`)]),
    ...shown.flatMap(covers),
  ];
}
