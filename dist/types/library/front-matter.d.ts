export interface FrontMatter {
    values: Record<string, unknown>;
    /** Keys whose values are not YAML, and were taken as plain text. */
    repaired: string[];
    /** An agent that reads the file sees these too. */
    comments: string[];
}
export interface ParseFailure {
    reason: string;
    line: number;
}
/** `header` is all that comes before the body, and `source` is the YAML in it, which starts on `line`. */
export declare function findFrontMatter(text: string): {
    header: string;
    source: string;
    line: number;
} | undefined;
export declare function parseFrontMatter(written: string): FrontMatter | ParseFailure;
