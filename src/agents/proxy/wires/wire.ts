export type { Reply as Heard } from "../../../models/model.ts";
export { type Body, parsed, type RelayRules as Wire, recordsIn, textIn } from "../../../models/protocol.ts";
