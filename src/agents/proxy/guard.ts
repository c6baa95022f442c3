import { isRecord } from "../../input/values.ts";
import { type JsonBody, type RelayRules, recordsIn } from "../../models/protocol.ts";

/** Why a request is more than a call to `model`, if it is. The provider has a network, which is not the agent's to use. */
export function refusalOf(body: JsonBody, rules: RelayRules, model: string): string | undefined {
  if (body.model !== model) return `Only the model ${model} may be called.`;
  const field = rules.forbidden.find((name) => body[name]);
  if (field) return `The field "${field}" is not allowed.`;
  const parts = withNested([...recordsIn(body.messages), ...recordsIn(body.input)], ["content", "output", "source"]);
  const tools = withNested(
    [body, ...parts].flatMap((part) => recordsIn(part.tools)),
    ["tools"],
  );
  const hosted = tools.find(({ type }) => type != null && !rules.ownTools.test(String(type)));
  if (hosted) return `The tool "${hosted.type}" would run at the provider, which is not allowed.`;
  return parts.some(pointsElsewhere) ? "Content must be in the request, and not at an address." : undefined;
}

const withNested = (parts: readonly JsonBody[], keys: readonly string[]): JsonBody[] =>
  parts.flatMap((part) => [part, ...withNested(recordsIn(keys.flatMap((key) => part[key])), keys)]);

function pointsElsewhere(part: JsonBody): boolean {
  const holders = [
    part,
    ...Object.entries(part).flatMap(([key, value]) => (key !== "input" && isRecord(value) ? [value] : [])),
  ];
  const places = holders.flatMap(({ url, image_url, file_url, file_id }) => [url, image_url, file_url, file_id]);
  return (
    part.type === "item_reference" || places.some((place) => typeof place === "string" && !place.startsWith("data:"))
  );
}
