// A library whose skills are lists of orders, and a model that obeys them to the letter.
import { resolve } from "node:path";
import { modelServer, say, use } from "./model-server.ts";
import { repository } from "./repository.ts";
import { skillFile } from "./shop.ts";

export const ITEMS = ["cup", "pot", "urn"];
export const RIGHT = "Any item is served.";
export const WRONG = "Any item is spilt.";
export const configWith = (...lines) => ({
  "regression-tax.yml": ["model: openai-compatible/scripted", "draftTasks: false", ...lines, ""].join("\n"),
});

export const skillText = (name, lines = [RIGHT], description = `Serves ${name}.`) =>
  skillFile(name, description, ...lines);
export const skill = (name, lines?, description?) => ({
  [`skills/${name}/SKILL.md`]: skillText(name, lines, description),
});

export const tasksOf = (name, more = {}, word = "served") =>
  ITEMS.map((item) => ({
    id: `${name}-${item}`,
    skill: name,
    prompt: `A ${item} of ${name}.`,
    expect: { contains: word },
    ...more,
  }));
export const taskFile = (name, tasks = tasksOf(name)) => ({ [`evals/${name}.tasks.yml`]: JSON.stringify(tasks) });
export const tested = (name, lines?) => ({ ...skill(name, lines), ...taskFile(name) });

export const TEA = tested("tea");
export const REWORDED = skill("tea", ["Smile.", RIGHT]);

const ORDERS = {
  Load: (name) => use("skill", { name }),
  Open: (path) => use("read_file", { path }),
  Run: (command) => use("bash", { command }),
};

/** Loads the skill that serves what is asked for, and follows its orders. The last word on an item wins, and the system prompt's is last. */
export function waiter({ system, users, outputs, body }) {
  const [, item, drink] = /A (\w+) of (\w+)\./.exec(users[0]) ?? [];
  const name = new RegExp(`^- (\\S+): .*Serves ${drink}\\.`, "m").exec(system)?.[1];
  const orders = outputs.flatMap((text) => [...text.matchAll(/^(Load|Open|Run): (.*)/gm)]);
  const calls = name ? [ORDERS.Load(name), ...orders.map(([, verb, object]) => ORDERS[verb](object))] : [];
  if (calls[outputs.length]) return calls[outputs.length];
  if (body.model === "clumsy" && item !== "cup") return say("It is spilt.");
  const words = [...[...outputs, system].join("\n").matchAll(new RegExp(`(?:Any item|A ${item}) is (\\w+)\\.`, "g"))];
  return say(`It is ${words.at(-1)?.[1] ?? "unknown"}.`);
}

const asText = (files) =>
  Object.fromEntries(
    Object.entries(files).map(([path, value]) => [
      path,
      value && typeof value === "object" ? JSON.stringify(value) : value,
    ]),
  );

/** `check` goes through the built API, and adds the mark and the part of the comment that is not folded. */
export async function openCafe(base, head = {}) {
  const api = await import(resolve(".build/index.js"));
  const model = await modelServer(waiter);
  const repo = repository(asText({ ...configWith(), ...base }));
  repo.write(asText(head));
  async function check(options = {}) {
    const report = await api.check({ root: repo.root, base: "main", env: model.env, ...options });
    const [shown] = api
      .renderComment(report)
      .replace(/[\\\u200b]/g, "")
      .split("<details");
    const mark = report.verdict !== "pass" ? report.verdict : shown.startsWith("### ✅") ? "green" : "amber";
    return { report, mark, shown };
  }
  return { repo, model, check };
}

export const checkChange = async (base, head, options?) => (await openCafe(base, head)).check(options);
