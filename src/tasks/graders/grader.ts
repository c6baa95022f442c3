import * as z from "zod";
import type { AgentAttempt } from "../../agents/agent.ts";
import type { Sandbox } from "../../agents/sandbox/sandbox.ts";
import type { Files } from "../../files.ts";
import type { Library } from "../../library/library.ts";
import type { Model } from "../../models/model.ts";
import type { Task } from "../task.ts";

export interface Grade {
  /** From 0 to 1. */
  score: number;
  /** Why, in a few words. */
  note?: string;
  /** There was nothing to look at, so the check's opposite fails too. */
  moot?: boolean;
}

export interface Grading extends AgentAttempt {
  task: Task;
  library: Library;
  judge: Model;
  sandbox: Sandbox;
}

/** A grader that cannot give a grade throws `Unmeasured`. */
export interface Grader<Options = unknown> {
  /** The key that names it in a task file. */
  kind: string;
  /** That key and its options. */
  schema: z.ZodType<Options> & Pick<z.ZodObject, "shape">;
  aboutLoading?: boolean;
  label(spec: Options): string;
  /** Whether the check's own words say that it need not pass. */
  isOptional?(spec: Options): boolean;
  /** Files for the task's answer key, relative to the task file. */
  needs?(spec: Options): string[];
  /** Rejects a check that could never be graded, before any episode is paid for. */
  verify?(spec: Options, answerKey: Files): Promise<void>;
  /** Gets all of a task's checks of its kind, so that it can share the work. */
  grade(specs: readonly Options[], grading: Grading): Grade[] | Promise<Grade[]>;
}

/** Lets the spec's type follow from the schema. */
export const defineGrader = <Options>(grader: Grader<Options>): Grader => grader;

export const passIf = (passed: boolean, note?: string): Grade => ({ score: Number(passed), note });

/** An editor should accept `007` too, since it is read as the text that it spells. */
export const expectedText = z
  .string()
  .min(1, "Give some text.")
  .meta({ type: ["string", "number", "boolean"] });
