import { digest } from "../../digest.ts";
import type { Component } from "../../library/component.ts";
import { type Library, ofKind } from "../../library/library.ts";
import { retrieved } from "../../library/retrieval.ts";
import { range, sortBy, unique } from "../../lists.ts";
import { isManualOnly } from "../invocation.ts";
import { staged } from "../sandbox/sandbox.ts";

// Every word here is part of the tape's keys: a change makes users pay for their recorded episodes again.
const ROLE = "You complete the user's task. Use the tools when they help, then give your final answer as plain text.";
const SKILLS = "When one of these skills fits the task, load it with the skill tool first and follow it.";

/** Few enough that the provider's prompt cache holds every order. */
const LISTING_ORDERS = 4;

export const listingLine = (skill: Pick<Component, "name" | "description">): string =>
  `- ${skill.name}: ${skill.description}`;

interface Wanted {
  prompts: readonly string[];
  /** The config's `listing.retrieve`. */
  most?: number;
  /** What the user starts by name. */
  asked: readonly Component[];
}

/** The skills and commands that the model is told of. */
export function listingFor(library: Library, { prompts, most, asked }: Wanted): Component[] {
  const skills = most ? prompts.flatMap((text) => retrieved(library, text, most).skills) : library.skills;
  return unique([...[...skills, ...ofKind(library, "command")].filter((one) => !isManualOnly(one)), ...asked]);
}

const ranks = new WeakMap<Component, string[]>();

/** By a hash of the name, so that adding a skill leaves the others' order as it was. */
function rankOf(component: Component, trial: number): string {
  const known = ranks.get(component) ?? range(LISTING_ORDERS).map((order) => digest(order, component.name));
  ranks.set(component, known);
  return known[trial % LISTING_ORDERS] as string;
}

interface PromptParts {
  listing: readonly Component[];
  /** The project's instruction files. */
  instructions: readonly { path: string; text: string }[];
  ofTask?: string;
  trial: number;
}

export function systemPrompt({ listing, instructions, ofTask, trial }: PromptParts): string {
  const lines = sortBy(listing, (component) => rankOf(component, trial)).map(listingLine);
  return [
    ROLE,
    lines.length > 0 && [SKILLS, ...lines].join("\n"),
    ...instructions.map(({ path, text }) => `Follow the project's instructions in ${staged(path)}:\n\n${text}`),
    ofTask,
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** Consonants only: digits would leak into numeric answers, and vowels could spell a word. */
export function nonce(trial: number): string {
  const letters = [...digest("nonce", trial).slice(0, 6)].map((hex) => "bcdfghjklmnpqrst"[Number.parseInt(hex, 16)]);
  return `Session: ${letters.join("")}`;
}

export function firstTurn(prompt: string, paths: readonly string[]): string {
  return paths.length > 0 ? `${prompt}\n\nFiles in the workspace: ${paths.join(", ")}` : prompt;
}
