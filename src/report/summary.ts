// The words that other folders share with the renderings.

export { causeGroups, fixLine, mechanismsOf } from "./wording/causes.ts";
export { costLine, labelled, shortRevision, taxOf } from "./wording/figures.ts";
export { headline, toneOf } from "./wording/verdict.ts";
