import { type Files, type StoredFile, textFile, textOf } from "../files.ts";

export interface Plugin {
  name: string;
  folder: string;
  /** The folders that hold its skills. */
  shelves: string[];
  /** The files and folders that come with each of its skills, such as subagents and hooks. */
  parts: string[];
}

/** How a library's skills are installed. It travels as one of the library's files, so a revert or a condition keeps it. */
export interface Installation {
  plugins: Plugin[];
  /** Skills that head deleted or renamed, with the plugins whose listing their tasks still get. */
  former: { skill: string; plugins: string[] }[];
  /** Skill files that come before others of their name, foremost first. */
  preferred: string[];
}

/** No revision can hold this path, since tracked files in the state folder are refused. No agent is given it. */
export const INSTALLATION_FILE = ".regression-tax/installation.json";

export function installationOf(files: Files): Installation {
  const file = files.get(INSTALLATION_FILE);
  return file ? JSON.parse(textOf(file)) : { plugins: [], former: [], preferred: [] };
}

export function withInstallation(files: Files, changes: Partial<Installation>): Map<string, StoredFile> {
  const installation = { ...installationOf(files), ...changes };
  const result = new Map(files);
  if (Object.values(installation).some((value) => value.length > 0)) {
    result.set(INSTALLATION_FILE, textFile(JSON.stringify(installation)));
  }
  return result;
}

export const formerPlugins = ({ former }: Installation, name: string): string[] | undefined =>
  former.find(({ skill }) => skill === name)?.plugins;
