export { nearestSkills } from "./relations.ts";
