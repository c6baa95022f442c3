import * as z from "zod";
declare const GROUNDS: readonly ["net", "regressions", "critical", "total", "rule", "invalid", "untested", "costlier", "unmeasured"];
declare const CAUTIONS: readonly ["traded", "intended", "faults", "rules", "failing", "costlier", "untested", "retired"];
declare const mechanism: z.ZodEnum<{
    grounding: "grounding";
    harness: "harness";
    method: "method";
    osmosis: "osmosis";
    trigger: "trigger";
    unclassified: "unclassified";
    verification: "verification";
}>;
declare const failure: z.ZodObject<{
    label: z.ZodEnum<{
        action: "action";
        contract: "contract";
        reasoning: "reasoning";
        trajectory: "trajectory";
    }>;
    pattern: z.ZodString;
    evidence: z.ZodString;
}, z.core.$strip>;
declare const cause: z.ZodObject<{
    skill: z.ZodOptional<z.ZodOptional<z.ZodString>>;
    file: z.ZodOptional<z.ZodString>;
    line: z.ZodOptional<z.ZodInt>;
    mechanism: z.ZodEnum<{
        grounding: "grounding";
        harness: "harness";
        method: "method";
        osmosis: "osmosis";
        trigger: "trigger";
        unclassified: "unclassified";
        verification: "verification";
    }>;
    also: z.ZodArray<z.ZodEnum<{
        grounding: "grounding";
        harness: "harness";
        method: "method";
        osmosis: "osmosis";
        trigger: "trigger";
        unclassified: "unclassified";
        verification: "verification";
    }>>;
    suggestion: z.ZodOptional<z.ZodEnum<{
        grounding: "grounding";
        harness: "harness";
        method: "method";
        osmosis: "osmosis";
        trigger: "trigger";
        unclassified: "unclassified";
        verification: "verification";
    }>>;
    evidence: z.ZodString;
    culprit: z.ZodArray<z.ZodObject<{
        skill: z.ZodOptional<z.ZodString>;
        file: z.ZodString;
        line: z.ZodInt;
        added: z.ZodArray<z.ZodString>;
        removed: z.ZodArray<z.ZodString>;
    }, z.core.$strip>>;
}, z.core.$strip>;
declare const step: z.ZodUnion<readonly [z.ZodObject<{
    kind: z.ZodEnum<{
        agent: "agent";
        user: "user";
    }>;
    text: z.ZodString;
}, z.core.$strip>, z.ZodObject<{
    kind: z.ZodLiteral<"harness">;
    layer: z.ZodEnum<{
        action: "action";
        contract: "contract";
        procedure: "procedure";
        trajectory: "trajectory";
    }>;
    text: z.ZodString;
}, z.core.$strip>, z.ZodObject<{
    kind: z.ZodLiteral<"call">;
    tool: z.ZodString;
    input: z.ZodString;
    output: z.ZodString;
}, z.core.$strip>]>;
declare const episode: z.ZodObject<{
    steps: z.ZodArray<z.ZodUnion<readonly [z.ZodObject<{
        kind: z.ZodEnum<{
            agent: "agent";
            user: "user";
        }>;
        text: z.ZodString;
    }, z.core.$strip>, z.ZodObject<{
        kind: z.ZodLiteral<"harness">;
        layer: z.ZodEnum<{
            action: "action";
            contract: "contract";
            procedure: "procedure";
            trajectory: "trajectory";
        }>;
        text: z.ZodString;
    }, z.core.$strip>, z.ZodObject<{
        kind: z.ZodLiteral<"call">;
        tool: z.ZodString;
        input: z.ZodString;
        output: z.ZodString;
    }, z.core.$strip>]>>;
    loaded: z.ZodArray<z.ZodString>;
    grades: z.ZodArray<z.ZodObject<{
        score: z.ZodNumber;
        note: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
    failure: z.ZodOptional<z.ZodObject<{
        label: z.ZodEnum<{
            action: "action";
            contract: "contract";
            reasoning: "reasoning";
            trajectory: "trajectory";
        }>;
        pattern: z.ZodString;
        evidence: z.ZodString;
    }, z.core.$strip>>;
}, z.core.$strip>;
declare const task: z.ZodObject<{
    id: z.ZodString;
    skill: z.ZodOptional<z.ZodString>;
    outcome: z.ZodEnum<{
        flaky: "flaky";
        gain: "gain";
        regression: "regression";
        residual: "residual";
        retained: "retained";
        unmeasured: "unmeasured";
    }>;
    intended: z.ZodOptional<z.ZodBoolean>;
    modelWritten: z.ZodOptional<z.ZodBoolean>;
    critical: z.ZodBoolean;
    reached: z.ZodBoolean;
    source: z.ZodObject<{
        file: z.ZodString;
        line: z.ZodInt;
    }, z.core.$strip>;
    trials: z.ZodInt;
    checks: z.ZodArray<z.ZodObject<{
        label: z.ZodString;
        weight: z.ZodNumber;
        step: z.ZodOptional<z.ZodInt>;
        base: z.ZodNumber;
        head: z.ZodNumber;
        change: z.ZodOptional<z.ZodEnum<{
            lost: "lost";
            won: "won";
        }>>;
    }, z.core.$strip>>;
    first: z.ZodObject<{
        base: z.ZodObject<{
            none: z.ZodNullable<z.ZodNumber>;
            descriptions: z.ZodNullable<z.ZodNumber>;
            full: z.ZodNullable<z.ZodNumber>;
        }, z.core.$strip>;
        head: z.ZodObject<{
            none: z.ZodNullable<z.ZodNumber>;
            descriptions: z.ZodNullable<z.ZodNumber>;
            full: z.ZodNullable<z.ZodNumber>;
        }, z.core.$strip>;
    }, z.core.$strip>;
    reason: z.ZodOptional<z.ZodString>;
    cause: z.ZodOptional<z.ZodObject<{
        skill: z.ZodOptional<z.ZodOptional<z.ZodString>>;
        file: z.ZodOptional<z.ZodString>;
        line: z.ZodOptional<z.ZodInt>;
        mechanism: z.ZodEnum<{
            grounding: "grounding";
            harness: "harness";
            method: "method";
            osmosis: "osmosis";
            trigger: "trigger";
            unclassified: "unclassified";
            verification: "verification";
        }>;
        also: z.ZodArray<z.ZodEnum<{
            grounding: "grounding";
            harness: "harness";
            method: "method";
            osmosis: "osmosis";
            trigger: "trigger";
            unclassified: "unclassified";
            verification: "verification";
        }>>;
        suggestion: z.ZodOptional<z.ZodEnum<{
            grounding: "grounding";
            harness: "harness";
            method: "method";
            osmosis: "osmosis";
            trigger: "trigger";
            unclassified: "unclassified";
            verification: "verification";
        }>>;
        evidence: z.ZodString;
        culprit: z.ZodArray<z.ZodObject<{
            skill: z.ZodOptional<z.ZodString>;
            file: z.ZodString;
            line: z.ZodInt;
            added: z.ZodArray<z.ZodString>;
            removed: z.ZodArray<z.ZodString>;
        }, z.core.$strip>>;
    }, z.core.$strip>>;
    failures: z.ZodOptional<z.ZodObject<{
        base: z.ZodArray<z.ZodObject<{
            label: z.ZodEnum<{
                action: "action";
                contract: "contract";
                reasoning: "reasoning";
                trajectory: "trajectory";
            }>;
            pattern: z.ZodString;
            evidence: z.ZodString;
            episodes: z.ZodInt;
        }, z.core.$strip>>;
        head: z.ZodArray<z.ZodObject<{
            label: z.ZodEnum<{
                action: "action";
                contract: "contract";
                reasoning: "reasoning";
                trajectory: "trajectory";
            }>;
            pattern: z.ZodString;
            evidence: z.ZodString;
            episodes: z.ZodInt;
        }, z.core.$strip>>;
    }, z.core.$strip>>;
    episodes: z.ZodOptional<z.ZodObject<{
        base: z.ZodObject<{
            steps: z.ZodArray<z.ZodUnion<readonly [z.ZodObject<{
                kind: z.ZodEnum<{
                    agent: "agent";
                    user: "user";
                }>;
                text: z.ZodString;
            }, z.core.$strip>, z.ZodObject<{
                kind: z.ZodLiteral<"harness">;
                layer: z.ZodEnum<{
                    action: "action";
                    contract: "contract";
                    procedure: "procedure";
                    trajectory: "trajectory";
                }>;
                text: z.ZodString;
            }, z.core.$strip>, z.ZodObject<{
                kind: z.ZodLiteral<"call">;
                tool: z.ZodString;
                input: z.ZodString;
                output: z.ZodString;
            }, z.core.$strip>]>>;
            loaded: z.ZodArray<z.ZodString>;
            grades: z.ZodArray<z.ZodObject<{
                score: z.ZodNumber;
                note: z.ZodOptional<z.ZodString>;
            }, z.core.$strip>>;
            failure: z.ZodOptional<z.ZodObject<{
                label: z.ZodEnum<{
                    action: "action";
                    contract: "contract";
                    reasoning: "reasoning";
                    trajectory: "trajectory";
                }>;
                pattern: z.ZodString;
                evidence: z.ZodString;
            }, z.core.$strip>>;
        }, z.core.$strip>;
        head: z.ZodObject<{
            steps: z.ZodArray<z.ZodUnion<readonly [z.ZodObject<{
                kind: z.ZodEnum<{
                    agent: "agent";
                    user: "user";
                }>;
                text: z.ZodString;
            }, z.core.$strip>, z.ZodObject<{
                kind: z.ZodLiteral<"harness">;
                layer: z.ZodEnum<{
                    action: "action";
                    contract: "contract";
                    procedure: "procedure";
                    trajectory: "trajectory";
                }>;
                text: z.ZodString;
            }, z.core.$strip>, z.ZodObject<{
                kind: z.ZodLiteral<"call">;
                tool: z.ZodString;
                input: z.ZodString;
                output: z.ZodString;
            }, z.core.$strip>]>>;
            loaded: z.ZodArray<z.ZodString>;
            grades: z.ZodArray<z.ZodObject<{
                score: z.ZodNumber;
                note: z.ZodOptional<z.ZodString>;
            }, z.core.$strip>>;
            failure: z.ZodOptional<z.ZodObject<{
                label: z.ZodEnum<{
                    action: "action";
                    contract: "contract";
                    reasoning: "reasoning";
                    trajectory: "trajectory";
                }>;
                pattern: z.ZodString;
                evidence: z.ZodString;
            }, z.core.$strip>>;
        }, z.core.$strip>;
        parting: z.ZodInt;
    }, z.core.$strip>>;
}, z.core.$strip>;
declare const fix: z.ZodObject<{
    kind: z.ZodEnum<{
        revert: "revert";
        rewrite: "rewrite";
    }>;
    tasks: z.ZodArray<z.ZodString>;
    passed: z.ZodNumber;
    trials: z.ZodInt;
    gainsKept: z.ZodInt;
    gainsTried: z.ZodInt;
    patch: z.ZodString;
    edits: z.ZodArray<z.ZodObject<{
        file: z.ZodString;
        line: z.ZodInt;
        remove: z.ZodArray<z.ZodString>;
        insert: z.ZodArray<z.ZodString>;
    }, z.core.$strip>>;
}, z.core.$strip>;
export declare const spending: z.ZodObject<{
    paidCalls: z.ZodInt;
    replayedCalls: z.ZodInt;
    tokens: z.ZodNumber;
    dollars: z.ZodOptional<z.ZodNumber>;
    unpriced: z.ZodOptional<z.ZodArray<z.ZodString>>;
}, z.core.$strip>;
declare const skillAccount: z.ZodObject<{
    skill: z.ZodString;
    tasks: z.ZodInt;
    wins: z.ZodArray<z.ZodString>;
    breaks: z.ZodArray<z.ZodString>;
    descriptionTokens: z.ZodInt;
}, z.core.$strip>;
export declare const reportSchema: z.ZodObject<{
    version: z.ZodLiteral<1>;
    command: z.ZodEnum<{
        audit: "audit";
        check: "check";
    }>;
    verdict: z.ZodEnum<{
        block: "block";
        inconclusive: "inconclusive";
        pass: "pass";
    }>;
    grounds: z.ZodArray<z.ZodEnum<{
        costlier: "costlier";
        critical: "critical";
        invalid: "invalid";
        net: "net";
        regressions: "regressions";
        rule: "rule";
        total: "total";
        unmeasured: "unmeasured";
        untested: "untested";
    }>>;
    cautions: z.ZodOptional<z.ZodArray<z.ZodEnum<{
        costlier: "costlier";
        failing: "failing";
        faults: "faults";
        intended: "intended";
        retired: "retired";
        rules: "rules";
        traded: "traded";
        untested: "untested";
    }>>>;
    net: z.ZodInt;
    gains: z.ZodInt;
    regressions: z.ZodInt;
    tax: z.ZodNullable<z.ZodNumber>;
    netInterval: z.ZodObject<{
        low: z.ZodNumber;
        high: z.ZodNumber;
    }, z.core.$strip>;
    rules: z.ZodObject<{
        threshold: z.ZodInt;
        maxRegressions: z.ZodOptional<z.ZodInt>;
    }, z.core.$strip>;
    revisions: z.ZodObject<{
        base: z.ZodString;
        head: z.ZodString;
    }, z.core.$strip>;
    model: z.ZodString;
    headModel: z.ZodOptional<z.ZodString>;
    agent: z.ZodString;
    runs: z.ZodOptional<z.ZodArray<z.ZodObject<{
        label: z.ZodString;
        agent: z.ZodString;
        model: z.ZodString;
        verdict: z.ZodEnum<{
            block: "block";
            inconclusive: "inconclusive";
            pass: "pass";
        }>;
        net: z.ZodInt;
        gains: z.ZodInt;
        regressions: z.ZodInt;
        headline: z.ZodString;
    }, z.core.$strip>>>;
    replay: z.ZodBoolean;
    changes: z.ZodArray<z.ZodObject<{
        skill: z.ZodString;
        kind: z.ZodEnum<{
            added: "added";
            deleted: "deleted";
            edited: "edited";
            renamed: "renamed";
        }>;
        path: z.ZodString;
        formerName: z.ZodOptional<z.ZodString>;
        component: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
    harness: z.ZodOptional<z.ZodObject<{
        file: z.ZodString;
        changed: z.ZodBoolean;
    }, z.core.$strip>>;
    failures: z.ZodOptional<z.ZodArray<z.ZodObject<{
        label: z.ZodEnum<{
            action: "action";
            contract: "contract";
            reasoning: "reasoning";
            trajectory: "trajectory";
        }>;
        pattern: z.ZodString;
        evidence: z.ZodString;
        tasks: z.ZodArray<z.ZodString>;
    }, z.core.$strip>>>;
    invalid: z.ZodArray<z.ZodObject<{
        path: z.ZodString;
        line: z.ZodOptional<z.ZodInt>;
        reason: z.ZodString;
    }, z.core.$strip>>;
    faults: z.ZodOptional<z.ZodArray<z.ZodObject<{
        file: z.ZodString;
        line: z.ZodInt;
        rule: z.ZodString;
        message: z.ZodString;
    }, z.core.$strip>>>;
    lint: z.ZodArray<z.ZodObject<{
        file: z.ZodString;
        line: z.ZodInt;
        rule: z.ZodString;
        message: z.ZodString;
    }, z.core.$strip>>;
    retired: z.ZodOptional<z.ZodArray<z.ZodObject<{
        skill: z.ZodString;
        tasks: z.ZodArray<z.ZodString>;
    }, z.core.$strip>>>;
    usage: z.ZodOptional<z.ZodObject<{
        tokens: z.ZodObject<{
            base: z.ZodNumber;
            head: z.ZodNumber;
            rose: z.ZodBoolean;
        }, z.core.$strip>;
        steps: z.ZodObject<{
            base: z.ZodNumber;
            head: z.ZodNumber;
            rose: z.ZodBoolean;
        }, z.core.$strip>;
    }, z.core.$strip>>;
    coverage: z.ZodArray<z.ZodObject<{
        skill: z.ZodString;
        file: z.ZodOptional<z.ZodString>;
        key: z.ZodOptional<z.ZodString>;
        tasks: z.ZodInt;
        tested: z.ZodInt;
        by: z.ZodOptional<z.ZodArray<z.ZodString>>;
        hunks: z.ZodOptional<z.ZodArray<z.ZodObject<{
            line: z.ZodInt;
            added: z.ZodArray<z.ZodString>;
            removed: z.ZodArray<z.ZodString>;
        }, z.core.$strip>>>;
        gap: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
    sample: z.ZodObject<{
        tasks: z.ZodInt;
        of: z.ZodInt;
        reached: z.ZodInt;
    }, z.core.$strip>;
    total: z.ZodObject<{
        dropped: z.ZodBoolean;
        change: z.ZodNumber;
        smallestHarm: z.ZodOptional<z.ZodNumber>;
        harm: z.ZodOptional<z.ZodObject<{
            tasks: z.ZodArray<z.ZodString>;
            cause: z.ZodObject<{
                skill: z.ZodOptional<z.ZodOptional<z.ZodString>>;
                file: z.ZodOptional<z.ZodString>;
                line: z.ZodOptional<z.ZodInt>;
                mechanism: z.ZodEnum<{
                    grounding: "grounding";
                    harness: "harness";
                    method: "method";
                    osmosis: "osmosis";
                    trigger: "trigger";
                    unclassified: "unclassified";
                    verification: "verification";
                }>;
                also: z.ZodArray<z.ZodEnum<{
                    grounding: "grounding";
                    harness: "harness";
                    method: "method";
                    osmosis: "osmosis";
                    trigger: "trigger";
                    unclassified: "unclassified";
                    verification: "verification";
                }>>;
                suggestion: z.ZodOptional<z.ZodEnum<{
                    grounding: "grounding";
                    harness: "harness";
                    method: "method";
                    osmosis: "osmosis";
                    trigger: "trigger";
                    unclassified: "unclassified";
                    verification: "verification";
                }>>;
                evidence: z.ZodString;
                culprit: z.ZodArray<z.ZodObject<{
                    skill: z.ZodOptional<z.ZodString>;
                    file: z.ZodString;
                    line: z.ZodInt;
                    added: z.ZodArray<z.ZodString>;
                    removed: z.ZodArray<z.ZodString>;
                }, z.core.$strip>>;
            }, z.core.$strip>;
        }, z.core.$strip>>;
    }, z.core.$strip>;
    firstTrial: z.ZodObject<{
        up: z.ZodInt;
        down: z.ZodInt;
        p: z.ZodNumber;
    }, z.core.$strip>;
    conditions: z.ZodObject<{
        base: z.ZodObject<{
            none: z.ZodObject<{
                passed: z.ZodNumber;
                measured: z.ZodInt;
            }, z.core.$strip>;
            descriptions: z.ZodObject<{
                passed: z.ZodNumber;
                measured: z.ZodInt;
            }, z.core.$strip>;
            full: z.ZodObject<{
                passed: z.ZodNumber;
                measured: z.ZodInt;
            }, z.core.$strip>;
        }, z.core.$strip>;
        head: z.ZodObject<{
            none: z.ZodObject<{
                passed: z.ZodNumber;
                measured: z.ZodInt;
            }, z.core.$strip>;
            descriptions: z.ZodObject<{
                passed: z.ZodNumber;
                measured: z.ZodInt;
            }, z.core.$strip>;
            full: z.ZodObject<{
                passed: z.ZodNumber;
                measured: z.ZodInt;
            }, z.core.$strip>;
        }, z.core.$strip>;
    }, z.core.$strip>;
    tasks: z.ZodArray<z.ZodObject<{
        id: z.ZodString;
        skill: z.ZodOptional<z.ZodString>;
        outcome: z.ZodEnum<{
            flaky: "flaky";
            gain: "gain";
            regression: "regression";
            residual: "residual";
            retained: "retained";
            unmeasured: "unmeasured";
        }>;
        intended: z.ZodOptional<z.ZodBoolean>;
        modelWritten: z.ZodOptional<z.ZodBoolean>;
        critical: z.ZodBoolean;
        reached: z.ZodBoolean;
        source: z.ZodObject<{
            file: z.ZodString;
            line: z.ZodInt;
        }, z.core.$strip>;
        trials: z.ZodInt;
        checks: z.ZodArray<z.ZodObject<{
            label: z.ZodString;
            weight: z.ZodNumber;
            step: z.ZodOptional<z.ZodInt>;
            base: z.ZodNumber;
            head: z.ZodNumber;
            change: z.ZodOptional<z.ZodEnum<{
                lost: "lost";
                won: "won";
            }>>;
        }, z.core.$strip>>;
        first: z.ZodObject<{
            base: z.ZodObject<{
                none: z.ZodNullable<z.ZodNumber>;
                descriptions: z.ZodNullable<z.ZodNumber>;
                full: z.ZodNullable<z.ZodNumber>;
            }, z.core.$strip>;
            head: z.ZodObject<{
                none: z.ZodNullable<z.ZodNumber>;
                descriptions: z.ZodNullable<z.ZodNumber>;
                full: z.ZodNullable<z.ZodNumber>;
            }, z.core.$strip>;
        }, z.core.$strip>;
        reason: z.ZodOptional<z.ZodString>;
        cause: z.ZodOptional<z.ZodObject<{
            skill: z.ZodOptional<z.ZodOptional<z.ZodString>>;
            file: z.ZodOptional<z.ZodString>;
            line: z.ZodOptional<z.ZodInt>;
            mechanism: z.ZodEnum<{
                grounding: "grounding";
                harness: "harness";
                method: "method";
                osmosis: "osmosis";
                trigger: "trigger";
                unclassified: "unclassified";
                verification: "verification";
            }>;
            also: z.ZodArray<z.ZodEnum<{
                grounding: "grounding";
                harness: "harness";
                method: "method";
                osmosis: "osmosis";
                trigger: "trigger";
                unclassified: "unclassified";
                verification: "verification";
            }>>;
            suggestion: z.ZodOptional<z.ZodEnum<{
                grounding: "grounding";
                harness: "harness";
                method: "method";
                osmosis: "osmosis";
                trigger: "trigger";
                unclassified: "unclassified";
                verification: "verification";
            }>>;
            evidence: z.ZodString;
            culprit: z.ZodArray<z.ZodObject<{
                skill: z.ZodOptional<z.ZodString>;
                file: z.ZodString;
                line: z.ZodInt;
                added: z.ZodArray<z.ZodString>;
                removed: z.ZodArray<z.ZodString>;
            }, z.core.$strip>>;
        }, z.core.$strip>>;
        failures: z.ZodOptional<z.ZodObject<{
            base: z.ZodArray<z.ZodObject<{
                label: z.ZodEnum<{
                    action: "action";
                    contract: "contract";
                    reasoning: "reasoning";
                    trajectory: "trajectory";
                }>;
                pattern: z.ZodString;
                evidence: z.ZodString;
                episodes: z.ZodInt;
            }, z.core.$strip>>;
            head: z.ZodArray<z.ZodObject<{
                label: z.ZodEnum<{
                    action: "action";
                    contract: "contract";
                    reasoning: "reasoning";
                    trajectory: "trajectory";
                }>;
                pattern: z.ZodString;
                evidence: z.ZodString;
                episodes: z.ZodInt;
            }, z.core.$strip>>;
        }, z.core.$strip>>;
        episodes: z.ZodOptional<z.ZodObject<{
            base: z.ZodObject<{
                steps: z.ZodArray<z.ZodUnion<readonly [z.ZodObject<{
                    kind: z.ZodEnum<{
                        agent: "agent";
                        user: "user";
                    }>;
                    text: z.ZodString;
                }, z.core.$strip>, z.ZodObject<{
                    kind: z.ZodLiteral<"harness">;
                    layer: z.ZodEnum<{
                        action: "action";
                        contract: "contract";
                        procedure: "procedure";
                        trajectory: "trajectory";
                    }>;
                    text: z.ZodString;
                }, z.core.$strip>, z.ZodObject<{
                    kind: z.ZodLiteral<"call">;
                    tool: z.ZodString;
                    input: z.ZodString;
                    output: z.ZodString;
                }, z.core.$strip>]>>;
                loaded: z.ZodArray<z.ZodString>;
                grades: z.ZodArray<z.ZodObject<{
                    score: z.ZodNumber;
                    note: z.ZodOptional<z.ZodString>;
                }, z.core.$strip>>;
                failure: z.ZodOptional<z.ZodObject<{
                    label: z.ZodEnum<{
                        action: "action";
                        contract: "contract";
                        reasoning: "reasoning";
                        trajectory: "trajectory";
                    }>;
                    pattern: z.ZodString;
                    evidence: z.ZodString;
                }, z.core.$strip>>;
            }, z.core.$strip>;
            head: z.ZodObject<{
                steps: z.ZodArray<z.ZodUnion<readonly [z.ZodObject<{
                    kind: z.ZodEnum<{
                        agent: "agent";
                        user: "user";
                    }>;
                    text: z.ZodString;
                }, z.core.$strip>, z.ZodObject<{
                    kind: z.ZodLiteral<"harness">;
                    layer: z.ZodEnum<{
                        action: "action";
                        contract: "contract";
                        procedure: "procedure";
                        trajectory: "trajectory";
                    }>;
                    text: z.ZodString;
                }, z.core.$strip>, z.ZodObject<{
                    kind: z.ZodLiteral<"call">;
                    tool: z.ZodString;
                    input: z.ZodString;
                    output: z.ZodString;
                }, z.core.$strip>]>>;
                loaded: z.ZodArray<z.ZodString>;
                grades: z.ZodArray<z.ZodObject<{
                    score: z.ZodNumber;
                    note: z.ZodOptional<z.ZodString>;
                }, z.core.$strip>>;
                failure: z.ZodOptional<z.ZodObject<{
                    label: z.ZodEnum<{
                        action: "action";
                        contract: "contract";
                        reasoning: "reasoning";
                        trajectory: "trajectory";
                    }>;
                    pattern: z.ZodString;
                    evidence: z.ZodString;
                }, z.core.$strip>>;
            }, z.core.$strip>;
            parting: z.ZodInt;
        }, z.core.$strip>>;
    }, z.core.$strip>>;
    proposed: z.ZodArray<z.ZodObject<{
        id: z.ZodString;
        kind: z.ZodEnum<{
            added: "added";
            edited: "edited";
        }>;
        passed: z.ZodNullable<z.ZodBoolean>;
        skill: z.ZodOptional<z.ZodString>;
        outcome: z.ZodOptional<z.ZodEnum<{
            flaky: "flaky";
            gain: "gain";
            regression: "regression";
            residual: "residual";
            retained: "retained";
            unmeasured: "unmeasured";
        }>>;
    }, z.core.$strip>>;
    behaviour: z.ZodOptional<z.ZodObject<{
        model: z.ZodString;
        rows: z.ZodArray<z.ZodObject<{
            result: z.ZodEnum<{
                already: "already";
                changed: "changed";
                dropped: "dropped";
                effective: "effective";
                ignored: "ignored";
                kept: "kept";
                regression: "regression";
            }>;
            statement: z.ZodString;
            before: z.ZodObject<{
                passed: z.ZodNumber;
                trials: z.ZodInt;
            }, z.core.$strip>;
            after: z.ZodObject<{
                passed: z.ZodNumber;
                trials: z.ZodInt;
            }, z.core.$strip>;
            file: z.ZodString;
            line: z.ZodInt;
            rule: z.ZodString;
            now: z.ZodOptional<z.ZodString>;
            task: z.ZodString;
            check: z.ZodInt;
        }, z.core.$strip>>;
        tasks: z.ZodArray<z.ZodObject<{
            id: z.ZodString;
            kind: z.ZodEnum<{
                keep: "keep";
                promise: "promise";
                routing: "routing";
            }>;
            skill: z.ZodOptional<z.ZodString>;
            start: z.ZodOptional<z.ZodString>;
            prompt: z.ZodString;
            files: z.ZodArray<z.ZodObject<{
                path: z.ZodString;
                content: z.ZodString;
            }, z.core.$strip>>;
            checks: z.ZodArray<z.ZodObject<{
                statement: z.ZodString;
                quote: z.ZodString;
                file: z.ZodString;
                line: z.ZodInt;
                expect: z.ZodRecord<z.ZodString, z.ZodUnknown>;
                negated: z.ZodOptional<z.ZodBoolean>;
            }, z.core.$strip>>;
            needsSkill: z.ZodBoolean;
        }, z.core.$strip>>;
        files: z.ZodArray<z.ZodObject<{
            path: z.ZodString;
            part: z.ZodEnum<{
                description: "description";
                text: "text";
            }>;
            gap: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        untestable: z.ZodArray<z.ZodObject<{
            file: z.ZodString;
            line: z.ZodInt;
            rule: z.ZodString;
            reason: z.ZodString;
        }, z.core.$strip>>;
        unfinished: z.ZodOptional<z.ZodString>;
        rules: z.ZodObject<{
            tested: z.ZodInt;
            of: z.ZodInt;
        }, z.core.$strip>;
    }, z.core.$strip>>;
    fixes: z.ZodArray<z.ZodObject<{
        kind: z.ZodEnum<{
            revert: "revert";
            rewrite: "rewrite";
        }>;
        tasks: z.ZodArray<z.ZodString>;
        passed: z.ZodNumber;
        trials: z.ZodInt;
        gainsKept: z.ZodInt;
        gainsTried: z.ZodInt;
        patch: z.ZodString;
        edits: z.ZodArray<z.ZodObject<{
            file: z.ZodString;
            line: z.ZodInt;
            remove: z.ZodArray<z.ZodString>;
            insert: z.ZodArray<z.ZodString>;
        }, z.core.$strip>>;
    }, z.core.$strip>>;
    skills: z.ZodOptional<z.ZodArray<z.ZodObject<{
        skill: z.ZodString;
        tasks: z.ZodInt;
        wins: z.ZodArray<z.ZodString>;
        breaks: z.ZodArray<z.ZodString>;
        descriptionTokens: z.ZodInt;
    }, z.core.$strip>>>;
    cost: z.ZodObject<{
        paidCalls: z.ZodInt;
        replayedCalls: z.ZodInt;
        tokens: z.ZodNumber;
        dollars: z.ZodOptional<z.ZodNumber>;
        unpriced: z.ZodOptional<z.ZodArray<z.ZodString>>;
        diagnosis: z.ZodObject<{
            paidCalls: z.ZodInt;
            replayedCalls: z.ZodInt;
            tokens: z.ZodNumber;
            dollars: z.ZodOptional<z.ZodNumber>;
            unpriced: z.ZodOptional<z.ZodArray<z.ZodString>>;
        }, z.core.$strip>;
        descriptionTokens: z.ZodObject<{
            base: z.ZodInt;
            head: z.ZodInt;
        }, z.core.$strip>;
    }, z.core.$strip>;
    problems: z.ZodArray<z.ZodString>;
    missingPrograms: z.ZodArray<z.ZodString>;
    notes: z.ZodArray<z.ZodString>;
}, z.core.$strip>;
export type Report = z.output<typeof reportSchema>;
export type TaskReport = z.output<typeof task>;
export type EpisodeReport = z.output<typeof episode>;
export type FailureReport = z.output<typeof failure>;
export type StepReport = z.output<typeof step>;
export type Ground = (typeof GROUNDS)[number];
export type Caution = (typeof CAUTIONS)[number];
export type Mechanism = z.output<typeof mechanism>;
export type Cause = z.output<typeof cause>;
export type Fix = z.output<typeof fix>;
export type SkillAccount = z.output<typeof skillAccount>;
export {};
