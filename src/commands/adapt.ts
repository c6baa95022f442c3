import { asJson, writeFiles } from "../report/write.ts";
import { adaptHarness } from "../research/adapt/adapt.ts";
import { describeAdaptation } from "../research/adapt/describe.ts";
import { type CommonOptions, EXIT, placeOf, showWritten, withProgress } from "./session.ts";

export async function adapt({ transfer, ...options }: CommonOptions & { transfer?: string }): Promise<number> {
  const { root, configFile, stateFolder, out } = await placeOf(options);
  const adaptation = await withProgress({ stateFolder }, (runner) =>
    adaptHarness({ root, configFile, transfer }, runner),
  );
  const { text, ...result } = adaptation;
  // Under another name than the harness file's, so that "--out ." cannot overwrite that.
  const files = { "adapt.json": asJson(result), ...(result.unsaved && { "adapted-harness.yml": text }) };
  console.log(describeAdaptation(adaptation));
  writeFiles(out, files);
  showWritten(out, Object.keys(files));
  const isComplete = result.heldOut.complete && result.transfer?.complete !== false;
  return isComplete && !result.interruption && !result.unsaved ? EXIT.pass : EXIT.inconclusive;
}
