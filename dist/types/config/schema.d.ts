import * as z from "zod";
export declare const CONFIG_FILE = "regression-tax.yml";
export declare const configSchema: z.ZodObject<{
    effort: z.ZodOptional<z.ZodEnum<{
        high: "high";
        low: "low";
        max: "max";
        medium: "medium";
        minimal: "minimal";
        none: "none";
        xhigh: "xhigh";
    }>>;
    agent: z.ZodDefault<z.ZodEnum<{
        "built-in": "built-in";
        "claude-code": "claude-code";
        codex: "codex";
        command: "command";
        copilot: "copilot";
        opencode: "opencode";
    }>>;
    agentVersion: z.ZodOptional<z.ZodString>;
    agentCommand: z.ZodOptional<z.ZodString>;
    sandbox: z.ZodOptional<z.ZodEnum<{
        system: "system";
        virtual: "virtual";
    }>>;
    setup: z.ZodOptional<z.ZodString>;
    sandboxMegabytes: z.ZodDefault<z.ZodInt>;
    draftTasks: z.ZodPipe<z.ZodDefault<z.ZodUnion<readonly [z.ZodBoolean, z.ZodInt]>>, z.ZodTransform<number, number | boolean>>;
    entropy: z.ZodPrefault<z.ZodObject<{
        neighbours: z.ZodDefault<z.ZodInt>;
        trials: z.ZodDefault<z.ZodInt>;
        allPairsUpTo: z.ZodDefault<z.ZodInt>;
        domains: z.ZodDefault<z.ZodRecord<z.ZodString, z.ZodArray<z.ZodString>>>;
        acrossPlugins: z.ZodDefault<z.ZodBoolean>;
        embeddings: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>>;
    listing: z.ZodPrefault<z.ZodObject<{
        retrieve: z.ZodOptional<z.ZodInt>;
    }, z.core.$strict>>;
    adapt: z.ZodPrefault<z.ZodObject<{
        train: z.ZodDefault<z.ZodNumber>;
        candidates: z.ZodDefault<z.ZodInt>;
        trials: z.ZodDefault<z.ZodInt>;
    }, z.core.$strict>>;
    model: z.ZodString;
    judge: z.ZodOptional<z.ZodString>;
    temperature: z.ZodOptional<z.ZodNumber>;
    skills: z.ZodOptional<z.ZodPipe<z.ZodUnion<readonly [z.ZodString, z.ZodArray<z.ZodString>]>, z.ZodTransform<string[], string | string[]>>>;
    tasks: z.ZodOptional<z.ZodPipe<z.ZodUnion<readonly [z.ZodString, z.ZodArray<z.ZodString>]>, z.ZodTransform<string[], string | string[]>>>;
    sample: z.ZodDefault<z.ZodUnion<readonly [z.ZodInt, z.ZodLiteral<"all">]>>;
    seed: z.ZodDefault<z.ZodInt>;
    concurrency: z.ZodDefault<z.ZodInt>;
    also: z.ZodDefault<z.ZodArray<z.ZodObject<{
        agent: z.ZodOptional<z.ZodEnum<{
            "built-in": "built-in";
            "claude-code": "claude-code";
            codex: "codex";
            command: "command";
            copilot: "copilot";
            opencode: "opencode";
        }>>;
        model: z.ZodOptional<z.ZodString>;
        agentVersion: z.ZodOptional<z.ZodString>;
        agentCommand: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>>>;
    gate: z.ZodPrefault<z.ZodObject<{
        threshold: z.ZodDefault<z.ZodInt>;
        maxRegressions: z.ZodOptional<z.ZodInt>;
        untested: z.ZodDefault<z.ZodEnum<{
            block: "block";
            pass: "pass";
        }>>;
        costlier: z.ZodDefault<z.ZodEnum<{
            block: "block";
            pass: "pass";
        }>>;
    }, z.core.$strict>>;
    budget: z.ZodPrefault<z.ZodObject<{
        tokens: z.ZodDefault<z.ZodInt>;
        dollars: z.ZodOptional<z.ZodNumber>;
        diagnosis: z.ZodDefault<z.ZodNumber>;
    }, z.core.$strict>>;
    prices: z.ZodDefault<z.ZodRecord<z.ZodString, z.ZodObject<{
        input: z.ZodNumber;
        output: z.ZodNumber;
        cachedInput: z.ZodOptional<z.ZodNumber>;
        cacheWrite: z.ZodOptional<z.ZodNumber>;
    }, z.core.$strict>>>;
    limits: z.ZodPrefault<z.ZodObject<{
        steps: z.ZodDefault<z.ZodInt>;
        outputTokens: z.ZodDefault<z.ZodInt>;
        callSeconds: z.ZodDefault<z.ZodInt>;
        commandSeconds: z.ZodDefault<z.ZodInt>;
    }, z.core.$strict>>;
}, z.core.$strict>;
export type Config = z.output<typeof configSchema> & {
    /** Found from the library and the tasks once they are read. It chooses the sandbox where `sandbox` does not. */
    needsPrograms?: boolean;
};
