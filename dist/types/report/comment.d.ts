import type { Report } from "./schema.ts";
/** May this merge; what the agent does differently, and why; what to do next. The rest is folded. */
export declare function renderComment(report: Report): string;
