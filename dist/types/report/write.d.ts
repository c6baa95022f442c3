import type { Report } from "./schema.ts";
export declare const asJson: (value: unknown) => string;
/** No file takes its name before all are whole, so a full disk or a kill cuts none short and spoils no older one. */
export declare function writeFiles(folder: string, files: Record<string, string | Uint8Array>): void;
/** Writes every rendering, and each tested fix as `fix-N.patch`. Gives the files' names. */
export declare function writeReport(report: Report, folder: string): string[];
/** Deletes an earlier report. Another's file of the same name stays, and so does a patch that was edited. */
export declare function removeReport(folder: string): void;
/** Deletes an earlier audit's ranking, with the report of each rank. */
export declare function removeRanking(folder: string): void;
