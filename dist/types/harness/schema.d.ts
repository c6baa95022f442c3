import * as z from "zod";
/** Each rule is one value at the end of a path of keys, so rules can be added, compared and reverted one by one. */
export declare const harnessSchema: z.ZodObject<{
    version: z.ZodInt;
    contract: z.ZodPreprocess<z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodString>>, unknown>;
    procedure: z.ZodPreprocess<z.ZodOptional<z.ZodObject<{
        floor: z.ZodOptional<z.ZodNumber>;
        lessons: z.ZodPreprocess<z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodString>>, unknown>;
    }, z.core.$strict>>, unknown>;
    action: z.ZodPreprocess<z.ZodOptional<z.ZodObject<{
        rescue: z.ZodOptional<z.ZodBoolean>;
        repair: z.ZodOptional<z.ZodBoolean>;
        validate: z.ZodOptional<z.ZodBoolean>;
        tools: z.ZodPreprocess<z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodString>>, unknown>;
        arguments: z.ZodPreprocess<z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodPreprocess<z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodString>>, unknown>>>, unknown>;
        refuse: z.ZodPreprocess<z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodPreprocess<z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodString>>, unknown>>>, unknown>;
    }, z.core.$strict>>, unknown>;
    trajectory: z.ZodPreprocess<z.ZodOptional<z.ZodObject<{
        errors: z.ZodPreprocess<z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodString>>, unknown>;
        repeat: z.ZodOptional<z.ZodString>;
        repeatAfter: z.ZodOptional<z.ZodInt>;
        noCall: z.ZodOptional<z.ZodString>;
        empty: z.ZodOptional<z.ZodString>;
        cutOff: z.ZodOptional<z.ZodString>;
        lastStep: z.ZodOptional<z.ZodString>;
        conclude: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>>, unknown>;
}, z.core.$strict>;
export type Harness = z.output<typeof harnessSchema>;
export declare const LAYERS: readonly ["contract", "procedure", "action", "trajectory"];
export type Layer = (typeof LAYERS)[number];
export declare const NO_HARNESS: Harness;
export interface HarnessRule {
    path: readonly [Layer, ...string[]];
    value: string | number | boolean;
}
export declare function rulesOf(harness?: Harness): HarnessRule[];
export declare const ruleName: ({ path }: Pick<HarnessRule, "path">) => string;
/** A model chooses the key, and `constructor` must find nothing. */
export declare const entryAt: <T>(entries: Record<string, T> | undefined, key: string) => T | undefined;
