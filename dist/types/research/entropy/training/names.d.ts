/** One vector for each text, in their order. */
export type Embed = (texts: readonly string[]) => Promise<number[][]>;
/** Finds the skill that a model means: by its name, or else by the nearest embedding. */
export declare function nameMatcher(skills: readonly string[], embed?: Embed): (name: string) => Promise<string | undefined>;
