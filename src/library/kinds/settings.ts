// Files that set an agent up, nearly all of them JSON.
import { textOf } from "../../files.ts";
import { type ComponentKind, NO_TEXT } from "../component.ts";
import { parseJsonObject } from "../json.ts";
import { workingFieldsOf } from "../manifests.ts";

const JSON_FILE = /\.json$/;

/** TOML, and JSON with comments, which are compared as text. */
const OTHER_SYNTAX = /\.(toml|jsonc)$|(^|\/)opencode\.json$/;

const parse: ComponentKind["parse"] = (file, { path }) => {
  if (OTHER_SYNTAX.test(path)) return { ...NO_TEXT, name: path, body: textOf(file).trim() };
  const json = parseJsonObject(file);
  return "reason" in json ? json : { ...NO_TEXT, name: path, fields: json.values };
};

export const hooks: ComponentKind<"hook file"> = {
  name: "hook file",
  inProject: /^(\.(codex|cursor)\/hooks|\.github\/hooks\/[^/]+)\.json$/,
  inPlugin: [{ field: "hooks", usual: ["hooks/hooks.json", "hooks.json"], files: JSON_FILE }],
  parse,
};

export const mcp: ComponentKind<"MCP file"> = {
  name: "MCP file",
  inProject: /^(\.|\.cursor\/|\.github\/)mcp\.json$/,
  inPlugin: [{ field: "mcpServers", usual: [".mcp.json", "mcp.json"], files: JSON_FILE }],
  parse,
};

export const settings: ComponentKind<"settings"> = {
  name: "settings",
  inProject: /^(\.claude\/settings(\.local)?\.json|\.codex\/config\.toml|opencode\.jsonc?)$/,
  inPlugin: [{ field: "lspServers", usual: [".lsp.json", "settings.json"], files: JSON_FILE }],
  parse,
};

/** Manifests say where the other kinds are, so they are found first, and this kind names no folders. */
export const manifest: ComponentKind<"manifest"> = {
  name: "manifest",
  parse(file, { path }) {
    const json = parseJsonObject(file);
    return "reason" in json ? json : { ...NO_TEXT, name: path, fields: workingFieldsOf(path, json.values) };
  },
};
