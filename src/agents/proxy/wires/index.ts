import type { RelayRules } from "../../../models/protocol.ts";
import { PROTOCOLS, splitModel as split } from "../../../models/providers/index.ts";
import type { ProtocolName } from "../../../models/providers/provider.ts";

export type ProviderName = ProtocolName;

export const WIRES: Record<ProtocolName, RelayRules> = {
  anthropic: PROTOCOLS.anthropic.relay,
  openai: PROTOCOLS.openai.relay,
  "openai-compatible": PROTOCOLS["openai-compatible"].relay,
};

export function splitModel(name: string): { provider: ProviderName; model: string } {
  const { protocol, model } = split(name);
  return { provider: protocol, model };
}
