import { percent, signed } from "../../words.ts";
import type { HistoryEntry } from "./history.ts";

const WIDTH = 640;
const [LEFT, RIGHT] = [56, 620];
const [PANEL, PLOT] = [130, 80];

interface Panel {
  title: string;
  colour: string;
  /** Null where the figure has no value. */
  values: (number | null)[];
  label(value: number): string;
}

/** Net gain above tax, one point for each entry. It holds numbers and dates only, so nothing needs escaping. */
export function renderChart(entries: readonly HistoryEntry[]): string {
  const panels: Panel[] = [
    { title: "Net gain", colour: "#1a7f37", values: entries.map(({ net }) => net), label: signed },
    { title: "Regression tax", colour: "#cf222e", values: entries.map(({ tax }) => tax), label: percent },
  ];
  const height = panels.length * PANEL + 20;
  const day = (entry?: HistoryEntry): string => entry?.committed.slice(0, 10) ?? "";
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" role="img" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" font-family="sans-serif" font-size="12" fill="#1f2328">`,
    "<title>Net gain and regression tax, by commit</title>",
    `<rect width="${WIDTH}" height="${height}" fill="#fff"/>`,
    ...panels.flatMap((panel, index) => drawPanel(panel, index * PANEL + 34)),
    `<text x="${LEFT}" y="${height - 10}">${day(entries[0])}</text>`,
    `<text x="${RIGHT}" y="${height - 10}" text-anchor="end">${day(entries.at(-1))}</text>`,
    "</svg>\n",
  ].join("\n");
}

function drawPanel({ title, colour, values, label }: Panel, top: number): string[] {
  const known = values.filter((value) => value !== null);
  const [low, high] = [Math.min(0, ...known), Math.max(0, ...known)];
  const x = (index: number): string =>
    (values.length > 1 ? LEFT + ((RIGHT - LEFT) * index) / (values.length - 1) : RIGHT).toFixed(1);
  const y = (value: number): string => (top + PLOT - (PLOT * (value - low)) / (high - low || 1)).toFixed(1);
  // A stroke of no length with round caps is a dot, so a value between two gaps still shows.
  const path = values.map((value, index) =>
    value === null ? "" : `${typeof values[index - 1] === "number" ? "L" : "M"}${x(index)} ${y(value)}h0`,
  );
  return [
    `<text x="${LEFT}" y="${top - 14}" font-weight="bold">${title}</text>`,
    ...[...new Set([low, 0, high])].flatMap((value) => [
      `<path d="M${LEFT} ${y(value)}H${RIGHT}" stroke="#d1d9e0"/>`,
      `<text x="${LEFT - 8}" y="${y(value)}" dy="4" text-anchor="end">${label(value)}</text>`,
    ]),
    `<path d="${path.join("")}" fill="none" stroke="${colour}" stroke-width="3" stroke-linecap="round" stroke-linejoin="round"/>`,
  ];
}
