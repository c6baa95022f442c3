import type { TaskInput } from "../agents/agent.ts";
import { type Files } from "../files.ts";
import type { FileLine } from "../input/text.ts";
export interface Check {
    /** The grader's key, such as `number`. */
    kind: string;
    /** What that grader's schema gave. */
    spec: unknown;
    /** It passes where the grader finds the opposite. */
    negated?: boolean;
    /** How a report quotes it. */
    label: string;
    /** Its share of the task's score. A check of weight 0 is shown and never counts. */
    weight: number;
    /** It asks whether a skill was loaded, which means nothing where there are no skills. */
    aboutLoading: boolean;
    /** In a chain, the step that it grades, from 0. */
    step?: number;
}
export interface Task extends TaskInput {
    id: string;
    /** Where tasks share an id: this one's by its place among them, which pins and chains may name too. */
    idByPlace?: string;
    /** The name of the skill that this task is about. */
    skill?: string;
    checks: readonly Check[];
    /** A regression of this task blocks, whatever the net gain. */
    critical: boolean;
    /** An episode that runs out of steps is graded as it stands, as the task's own tool would grade it. */
    gradeUnfinished?: boolean;
    source: FileLine;
    /** Other files that hold the very same task, as copies of its skill do. */
    alsoIn?: readonly string[];
    /** The files that graders need and the agent never gets, by the names that the checks use. */
    answerKey?: Files;
    /** Makes it a chain: these are the user's turns of one conversation. `prompt` and `files` are the first one's. */
    steps?: readonly ChainStep[];
}
/** Its checks are the chain's, so that whatever handles a task's checks handles them too. */
export type ChainStep = Pick<Task, "skill" | "prompt" | "files" | "reply" | "setup" | "answerKey"> & {
    /** It is a task of its own, which refers to nothing before it. */
    standsAlone?: boolean;
};
/** Equal for tasks that ask and expect the same, wherever they are written. */
export declare function taskDigest({ source: _, idByPlace: __, alsoIn: ___, steps, ...task }: Task): string;
/** The names of the skills that a task is about: one at most, unless it is a chain. */
export declare const skillsOf: (task: Task) => string[];
export declare const counts: (check: Check) => boolean;
