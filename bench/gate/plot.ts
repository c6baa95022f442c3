export interface Panel {
  title: string;
  /** Shares of the benefit lost, from 0 up. */
  harms: readonly number[];
  /** By design, the share blocked at each harm. */
  curves: Record<string, number[]>;
}

const COLOURS = ["#0b62d6", "#c2410c", "#8a8f98", "#15803d"];
const AREA = { width: 330, height: 200, left: 50, top: 40, gap: 60 };

const label = (x: number, y: number, words: string, style = 'text-anchor="middle"'): string =>
  `<text x="${x}" y="${y}" ${style}>${words}</text>`;

const share = (value: number): string => `${Math.round(100 * value)}%`;

function drawPanel({ title, harms, curves }: Panel, index: number): string {
  const { width, height, left, top, gap } = AREA;
  const x = (harm: number): number => Math.round((width * harm) / Math.max(...harms));
  const y = (blocked: number): number => Math.round(height * (1 - blocked));
  const grid = [0, 0.25, 0.5, 0.75, 1].map(
    (blocked) =>
      `<path d="M0 ${y(blocked)}h${width}" stroke="#e3e5e8"/>${label(-6, y(blocked) + 4, share(blocked), 'text-anchor="end"')}`,
  );
  const lines = Object.values(curves).map((curve, design) => {
    const points = curve.map((blocked, step) => `${x(harms[step] ?? 0)},${y(blocked)}`).join(" ");
    return `<polyline points="${points}" fill="none" stroke="${COLOURS[design]}" stroke-width="${design === 0 ? 3 : 1.5}"/>`;
  });
  return [
    `<g transform="translate(${left + index * (width + gap)} ${top})">`,
    label(0, -16, title, 'font-weight="bold"'),
    ...grid,
    ...harms.map((harm) => label(x(harm), height + 18, share(harm))),
    label(width / 2, height + 36, "benefit lost (0% is a harmless change)"),
    ...lines.reverse(),
    "</g>",
  ].join("\n");
}

export function plot(panels: readonly Panel[]): string {
  const width = AREA.left + panels.length * (AREA.width + AREA.gap) - 30;
  const legend = Object.keys(panels[0]?.curves ?? {}).map((name, design) =>
    label(AREA.left + 150 * design, 305, `━ ${name}`, `fill="${COLOURS[design]}" font-weight="bold"`),
  );
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} 320" font-family="sans-serif" font-size="12" fill="#24292f">`,
    "<title>Simulated share of pull requests blocked, by size of harm</title>",
    `<rect width="${width}" height="320" fill="#fff"/>`,
    ...panels.map(drawPanel),
    ...legend,
    "</svg>\n",
  ].join("\n");
}
