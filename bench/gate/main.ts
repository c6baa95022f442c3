import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { markdownTable } from "markdown-table";
import { DESIGNS, type Means, meansOf } from "./designs.ts";
import { type Panel, plot } from "./plot.ts";
import { benefitLost, EDITS, editOfSkill, LIBRARIES, oneCheckLoses, type Scenario } from "./worlds.ts";

const { values } = parseArgs({
  options: {
    runs: { type: "string", default: "400" },
    seed: { type: "string", default: "published" },
    libraries: { type: "boolean" },
    plot: { type: "string" },
  },
});
const runs = Number(values.runs);
const names = Object.keys(DESIGNS);

async function everyDesign(scenario: Scenario): Promise<Means[]> {
  const means: Means[] = [];
  for (const design of Object.values(DESIGNS)) means.push(await meansOf(design, scenario, runs, values.seed));
  return means;
}

const cell = ({ blocked, episodes, rounds }: Means): string =>
  `${(100 * blocked).toFixed(1)}% for ${episodes.toFixed(0)} in ${rounds.toFixed(1)}`;

async function printTable(title: string, scenarios: readonly Scenario[]): Promise<void> {
  const rows = [["Edit", ...names, "Gate: episodes with no skills", "Gate: invented in 100"]];
  for (const scenario of scenarios) {
    const means = await everyDesign(scenario);
    const { withoutSkills, invented } = means[0] as Means;
    rows.push([scenario.name, ...means.map(cell), withoutSkills.toFixed(1), (100 * invented).toFixed(1)]);
  }
  const heading = `${title}. Simulated, ${runs} pull requests a row: blocked, for so many episodes, in so many rounds.`;
  console.log(`${heading}\n\n${markdownTable(rows, { alignDelimiters: false })}\n`);
}

async function panel(title: string, harms: number[], editFor: typeof benefitLost): Promise<Panel> {
  const curves: Panel["curves"] = Object.fromEntries(names.map((name) => [name, []]));
  for (const harm of harms) {
    const means = await everyDesign(editOfSkill(`${title} ${harm}`, editFor(harm)));
    for (const [index, name] of names.entries()) curves[name]?.push(means[index]?.blocked ?? 0);
  }
  return { title, harms, curves };
}

if (values.plot) {
  const one = await panel("Blocked: one check is harmed", [0, 0.25, 0.5, 0.75, 1], oneCheckLoses);
  const all = await panel("Blocked: all that the skill earns is harmed", [0, 0.1, 0.2, 0.3, 0.4, 0.5], benefitLost);
  writeFileSync(values.plot, plot([one, all]));
} else if (values.libraries) {
  await printTable("A change that reaches 100 tasks", LIBRARIES);
} else {
  for (const noise of ["usual", "high"] as const) {
    const scenarios = Object.entries(EDITS).map(([name, edit]) => editOfSkill(name, edit, noise));
    await printTable(`One skill's suite, ${noise} noise`, scenarios);
  }
}
