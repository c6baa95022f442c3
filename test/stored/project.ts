// The project that the files in version-1/ were written for. Its words are in the tape's keys, so they cannot change.
const skill = (...lines) => ["---", "name: stock", "description: Counts stock.", "---", "", ...lines, ""].join("\n");

// Their first words make their ids, which are therefore the same. Only the pin keeps the sample at the first two.
const rows = ["elm", "fig", "oak", "yew", "ash", "bay", "box", "fir", "lime", "pine"].map(
  (name) => `How much stock do we have on the shelf of ${name}?,10\n`,
);

export const BASE = {
  "regression-tax.yml": [
    "model: openai-compatible/scripted",
    "also: [{ model: openai/scripted }, { model: anthropic/scripted }]",
    "sample: 2",
    "draftTasks: false",
    "adapt: { trials: 1 }",
    "",
  ].join("\n"),
  "evals/tasks.csv": ["question,answer\n", ...rows].join(""),
  "skills/stock/SKILL.md": skill("Count what is on the shelf."),
};

export const CHANGE = { "skills/stock/SKILL.md": skill("Count what is on the shelf.", "Be polite.") };
