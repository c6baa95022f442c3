import { existsSync, readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { savedLike } from "../../diagnosis/revert.ts";
import { messageOf } from "../../errors.ts";
import { type StoredFile, textFile, textOf } from "../../files.ts";
import { writeFiles } from "../../report/write.ts";

/** Gives the reason where it leaves the file alone. A run can take hours, and a person may have edited it meanwhile. */
export function saveHarness(path: string, original: StoredFile | undefined, text: string): string | undefined {
  try {
    const onDisk = existsSync(path) ? { bytes: readFileSync(path), executable: false } : undefined;
    // By their text, since git may have checked the file out with other line ends than it stores.
    if ((onDisk && textOf(onDisk)) !== (original && textOf(original))) return "it was edited during the run";
    writeFiles(dirname(path), {
      [basename(path)]: (onDisk ? savedLike(onDisk, text.split("\n")) : textFile(text)).bytes,
    });
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}
