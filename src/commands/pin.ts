import { readConfig } from "../config/read.ts";
import { CONFIG_FILE } from "../config/schema.ts";
import { openWorkingTree } from "../git/revision.ts";
import { writeFiles } from "../report/write.ts";
import { formatPin, pinFileOf, readPin } from "../tasks/pin.ts";
import { readSuite } from "../tasks/read.ts";
import { drawSample } from "../tasks/sample.ts";
import { counted } from "../words.ts";
import { type CommonOptions, EXIT, placeOf } from "./session.ts";

/** Draws anew, so that skills added since the last pin get their share. The seed keeps most of it as it was. */
export async function pin(options: CommonOptions): Promise<number> {
  const { root, configFile = CONFIG_FILE } = await placeOf(options);
  const revision = await openWorkingTree(root);
  const config = await readConfig(revision, configFile);
  const suite = await readSuite(revision, { patterns: config.tasks, configFile });
  // Drawing again is also how a pin is mended, as after a merge conflict.
  const before = await readPin(revision, pinFileOf(configFile)).catch(() => undefined);
  const sample = drawSample(suite.tasks, config);
  writeFiles(root, { [pinFileOf(configFile)]: formatPin(config.seed, sample) });
  const known = new Set(before?.tasks);
  const fresh = sample.filter(({ id }) => !known.has(id)).length;
  console.log(
    `Pinned ${sample.length} of ${counted(suite.tasks.length, "task")} in ${pinFileOf(configFile)}; ${fresh} new to the pin.`,
  );
  return EXIT.pass;
}
