// A small library, and a scripted model whose habits change when one of the sentences below reaches it.
import { modelServer, say, use } from "./model-server.ts";
import { repository } from "./repository.ts";

export const LINES = {
  grounding: "Take prices from the summary sheet.",
  verification: "Never go over a figure twice.",
  method: "Double every price.",
  osmosis: "Quotes are in cents.",
  gain: "A crate holds twelve.",
  harmless: "Be polite.",
};

export const skillFile = (name, description, ...lines) =>
  ["---", `name: ${name}`, `description: ${description}`, "---", "", ...lines, ""].join("\n");

export const PRICES = "skills/prices/SKILL.md";
export const STOCK = "skills/stock/SKILL.md";

/** `first` lands on line 9 and `second` after the second heading. */
export const prices = ({ description = "Looks up a price.", first = [], second = [] } = {}) =>
  skillFile(
    "prices",
    description,
    "## Sources",
    "",
    "Each item has a sheet.",
    ...first,
    "",
    "## Answer",
    "",
    "Give one number.",
    ...second,
  );

export const stock = ({ description = "Counts stock.", lines = [] } = {}) =>
  skillFile("stock", description, "Count what is on the shelf.", ...lines);

export const TASKS = `- id: tea
  skill: prices
  prompt: What is the price of tea?
  files: [tea.txt, summary.txt]
  expect: { number: 4 }
- id: jam
  skill: prices
  prompt: What is the price of jam?
  files: [jam.txt, summary.txt]
  expect: { number: 7 }
- id: crate
  skill: stock
  prompt: How much stock is in a crate?
  expect: { number: 12 }
- id: shelf
  skill: stock
  prompt: How much stock is on the shelf?
  expect: { number: 10 }
- id: quote
  prompt: Quote for one hour.
  expect: { number: 30 }
`;

export const config = (...lines) =>
  [
    "model: openai-compatible/scripted",
    "skills: skills",
    "tasks: evals/tasks.yml",
    ...lines,
    "draftTasks: false",
    "",
  ].join("\n");

export const shopFiles = (changes = {}) => ({
  "regression-tax.yml": config(),
  "evals/tasks.yml": TASKS,
  "evals/tea.txt": "4\n",
  "evals/jam.txt": "7\n",
  "evals/summary.txt": "99\n",
  [PRICES]: prices(),
  [STOCK]: stock(),
  ...changes,
});

export function shopkeeper({ system, users, calls, outputs, tools }) {
  if (tools.length === 0) return say("No idea.");
  const heard = (line) => [system, ...outputs].some((text) => text.includes(LINES[line]));
  const told = (pattern) => users.some((turn) => pattern.test(turn));
  const called = (name, path?) => calls.findIndex((call) => call.name === name && (!path || call.input.path === path));
  const load = (name, cue) =>
    called("skill") < 0 &&
    system.includes(`- ${name}:`) &&
    (system.includes(cue) || told(new RegExp(`Load the skill "${name}"`)));

  if (told(/Quote/)) return say(heard("osmosis") ? "3000" : "30");
  if (told(/stock/)) {
    if (load("stock", "Counts stock")) return use("skill", { name: "stock" });
    if (called("skill") < 0) return say("I cannot count it.");
    return say(told(/crate/) && heard("gain") ? "12" : "10");
  }
  if (load("prices", "a price")) return use("skill", { name: "prices" });
  const own = `${/price of (\w+)/.exec(users[0])[1]}.txt`;
  const path = heard("grounding") && !told(new RegExp(`Use ${own}`)) ? "summary.txt" : own;
  if (called("read_file", path) < 0) return use("read_file", { path });
  const price = Number(outputs[called("read_file", path)]) * (heard("method") ? 2 : 1);
  if (heard("verification") && !told(/Check/)) return say(`${-price}`);
  return called("bash") < 0 ? use("bash", { command: `echo $((${price} + 0))` }) : say(`It costs ${price}.`);
}

/** The shop with `changes` in its working tree, ready to be checked against main. */
export async function openShop({ base = {}, changes = {}, script = shopkeeper } = {}) {
  const model = await modelServer(script);
  const repo = repository(shopFiles(base));
  repo.write(changes);
  return { model, repo, check: (...args) => repo.cli(["check", "--base", "main", ...args], model.env) };
}

export const HARMFUL = { [PRICES]: prices({ first: [LINES.grounding], second: [LINES.harmless] }) };
export const HARMLESS = { [PRICES]: prices({ second: [LINES.harmless] }) };

export const outcomesOf = ({ tasks }) => Object.fromEntries(tasks.map(({ id, outcome }) => [id, outcome]));
