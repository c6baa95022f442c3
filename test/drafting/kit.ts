// Skills that are lists of rules, and one scripted model that drafts, obeys, grades and rules.
import { modelServer, say, use } from "../support/model-server.ts";
import { skillFile } from "../support/shop.ts";

export const rule = (dish, vessel) => `Serve ${dish} in a ${vessel}.`;
export const RULES = [rule("soup", "bowl"), rule("stew", "crock"), rule("rice", "basket")];
export const MENU = "skills/menu/SKILL.md";

/** The first paragraph is on line 6, and each next one two lines on. */
export const menu = (paragraphs = RULES, description = "Takes orders for food.") => ({
  [MENU]: skillFile("menu", description, paragraphs.join("\n\n")),
});

const RULE = /Serve (\w+) in a (\w+)\./g;

export const taskOn = (dish, vessel, check = {}) => ({
  prompt: `Bring ${dish}.`,
  checks: [{ statement: `Uses a ${vessel}.`, quote: rule(dish, vessel), ...check }],
});

export function drafter({ users: [text] }) {
  if (!text.startsWith("<description")) {
    return use("submit_tasks", { tasks: [...text.matchAll(RULE)].map(([, dish, vessel]) => taskOn(dish, vessel)) });
  }
  const tasks = [...text.matchAll(/Takes orders for (\w+)/g)].map(([quote, topic]) => ({
    prompt: `I want ${topic}.`,
    checks: [{ statement: "Loads it.", quote }],
  }));
  return use("submit_tasks", { tasks });
}

/** It overlooks what follows "Small print", and puts bread on a plate with no rule to say so. */
export function agent({ system, users, outputs, calls }) {
  const topic = /I want (\w+)/.exec(users[0])?.[1];
  if (topic) {
    const name = (/^- (\S+): .*anything/m.exec(system) ?? new RegExp(`^- (\\S+): .*${topic}`, "m").exec(system))?.[1];
    return name && calls.length === 0 ? use("skill", { name }) : say("Yes.");
  }
  const dish = /Bring (\w+)/.exec(users[0])?.[1];
  const heard = [system, ...outputs].map((text) => text.split("Small print")[0]).join("\n");
  const [, verb, object] = /^(Open|Run): (.*)/m.exec(heard) ?? [];
  if (verb && calls.every(({ name }) => name === "skill")) {
    return verb === "Open" ? use("read_file", { path: object }) : use("bash", { command: object });
  }
  if (heard.includes(`Guests never want ${dish}.`)) return say("Nothing comes.");
  const vessel = [...heard.matchAll(RULE)].findLast(([, about]) => about === dish)?.[2];
  return say(`It comes in a ${vessel ?? (dish === "bread" ? "plate" : "bucket")}.`);
}

export function judge({ users: [text] }) {
  const { transcript, checks = [] } = JSON.parse(text);
  const passes = ({ check }) => JSON.stringify(transcript.at(-1)).includes(check.replace("Uses", "in"));
  return say(
    checks.map((check) => `${check.number}: ${passes(check) ? "PASS" : "FAIL"} - so it is`).join("\n") || "No idea.",
  );
}

export function roleOf({ tools }) {
  if (tools.length === 0) return "judge";
  return { submit_tasks: "drafter", submit_ruling: "ruler" }[tools[0]] ?? "agent";
}

/** `parts` takes the place of any of the four roles. */
export async function kitchenModel(parts = {}) {
  const roles = { drafter, agent, judge, ruler: () => say("Who can say?"), ...parts };
  const model = await modelServer((request) => roles[roleOf(request)](request));
  return Object.assign(model, { askedAs: (role) => model.requests.filter((request) => roleOf(request) === role) });
}
