import { loadRevision } from "../../compare/load.ts";
import { columns, inert } from "../../report/plain.ts";
import { asJson, writeFiles } from "../../report/write.ts";
import { counted, figure, listed, percent } from "../../words.ts";
import { type CommonOptions, EXIT, placeOf, withProgress } from "../session.ts";
import { type Calibration, calibrate as measureNoise } from "./noise.ts";

export async function calibrate(options: CommonOptions & { trials: number }): Promise<number> {
  const { root, configFile, stateFolder, out } = await placeOf(options);
  const loaded = await loadRevision({ root, configFile });
  const calibration = await withProgress({ stateFolder }, (runner) => measureNoise(loaded, options.trials, runner));
  writeFiles(out, { "calibration.json": asJson(calibration) });
  console.log(describe(calibration));
  return calibration.placeboVerdict === "inconclusive" || calibration.tasks === 0 ? EXIT.inconclusive : EXIT.pass;
}

function describe({
  tasks,
  trials,
  placeboVerdict,
  flipRate,
  flakiest,
  unaffected,
  unmeasured,
  falseBlocks,
  cost,
}: Calibration): string {
  const lost =
    unmeasured.length > 0 && `Not measured: ${listed(unmeasured.map(({ id }) => id))}. ${unmeasured[0]?.reason}`;
  if (tasks === 0) return inert(lost || "There is no task to measure.");
  const always = (result: "passes" | "fails"): string | false => {
    const ids = unaffected.filter((task) => task.always === result).map(({ id }) => id);
    return ids.length > 0 && `Always ${result}, with or without skills (${ids.length}): ${listed(ids, 10)}.`;
  };
  const rows = flakiest.map(({ id, check, passed, trials }) => [id, check, `${figure(passed)}/${trials}`]);
  const blocks = [
    `${counted(tasks, "task")}, ${trials} trials each with the library, with a placebo edit of it, and with no skills.`,
    `Two runs disagree on ${percent(flipRate)} of checks. The gate's verdict on the placebo: ${placeboVerdict}.`,
    `Of ${falseBlocks.pullRequests} harmless pull requests simulated from these episodes, the gate blocks ${percent(falseBlocks.gate)}. One run a side would block ${percent(falseBlocks.oneRun)}.`,
    rows.length > 0 && columns([["Flakiest", "Check", "Passed"], ...rows]),
    always("passes"),
    always("fails"),
    lost,
    `${counted(cost.paidCalls, "model call")} paid, ${figure(cost.replayedCalls)} replayed.`,
  ];
  return inert(blocks.filter(Boolean).join("\n\n"));
}
