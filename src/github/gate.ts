import { posix } from "node:path";
import { CONFIG_FILE } from "../config/schema.ts";
import { InputError } from "../errors.ts";
import { code } from "../report/markdown.ts";

export const PRODUCT = "regression-tax";

/** One library's gate, and the names that keep it apart from the repository's other gates. */
export interface GateIdentity {
  configFile: string;
  /** Empty for the config at the root. */
  name: string;
  /** The commit status to require. */
  context: string;
  /** What a comment begins with to address this gate alone. */
  command: string;
  /** For folders, caches and artifacts. */
  slug: string;
}

export function gateOf(config: string = CONFIG_FILE, given?: string): GateIdentity {
  const configFile = posix.normalize(config);
  const name = given ?? nameFrom(configFile);
  if (!/^[\p{L}\p{N}._-]{0,80}$/u.test(name) || name.startsWith(".")) {
    throw new InputError(`The name "${name}" cannot be used. Give up to 80 letters, digits, dots and hyphens.`);
  }
  const joined = (separator: string): string => (name ? PRODUCT + separator + name : PRODUCT);
  return { configFile, name, context: joined("/"), command: `/${joined(":")}`, slug: joined("-") };
}

function nameFrom(configFile: string): string {
  const path = posix.basename(configFile) === CONFIG_FILE ? posix.dirname(configFile) : configFile;
  return path
    .replace(/\.ya?ml$/, "")
    .replace(/[^\p{L}\p{N}_]+/gu, "-")
    .replace(/^-|-$/g, "");
}

export interface BotCommand {
  verb: string;
  argument: string;
}

/** A command is a comment's first line. With no gate's name it addresses every gate. */
export function parseCommand(gate: GateIdentity, body: string): BotCommand | undefined {
  const [, address = "", verb, argument = ""] = /^(\S+)[ \t]*(\S*)[ \t]*(.*)/.exec(body) ?? [];
  // The workflow's `startsWith` ignores case too.
  if (![gate.command.toLowerCase(), `/${PRODUCT}`].includes(address.toLowerCase())) return undefined;
  return { verb: verb?.toLowerCase() || "help", argument: argument.trim() };
}

export const usage = (gate: GateIdentity, words: string): string => code(`${gate.command} ${words}`, 200);
