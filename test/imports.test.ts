import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { expect, test } from "vitest";

const picture = /```text\n(.*?)```/s.exec(readFileSync("docs/contributing.md", "utf8"))[1];
const rows = picture.split("\n").map((line) => line.split("  ← ")[0].match(/[\w*.]+(?=\/)|[\w*]+\.ts/g) ?? []);

const partOf = (path) => (path.includes(sep) ? path.split(sep)[0] : path === "index.ts" ? path : "*.ts");
const rowOf = (part) => rows.findIndex((row) => row.includes(part));

test("each folder imports only from those below it in the picture of the architecture", () => {
  const files = readdirSync("src", { recursive: true }).filter((path) => path.endsWith(".ts"));
  const imports = files.flatMap((file) =>
    [...readFileSync(join("src", file), "utf8").matchAll(/(?:from |import\()"(\.[^"]+\.ts)"/g)].map(([, target]) => ({
      file,
      from: partOf(file),
      to: partOf(join(dirname(file), target)),
    })),
  );
  expect(imports.length).toBeGreaterThan(files.length);
  expect(imports.filter(({ from, to }) => rowOf(from) < 0 || (from !== to && rowOf(to) <= rowOf(from)))).toEqual([]);
});

/** The files that are loaded with `file`. An import of types alone, or one that is awaited, loads nothing. */
function loadedWith(file, found = new Set()) {
  if (found.has(file)) return found;
  found.add(file);
  for (const [, target] of readFileSync(file, "utf8").matchAll(
    /^(?:import|export) (?!type )[^;]*? from "(\.[^"]+\.ts)"/gm,
  )) {
    loadedWith(join(dirname(file), target), found);
  }
  return found;
}

test.each(["cli/main.ts", "commands/check/command.ts", "compare/run.ts", "action/main.ts"])(
  "%s loads nothing of research/",
  (entry) => {
    const loaded = [...loadedWith(join("src", entry))];
    expect(loaded.length).toBeGreaterThan(3);
    expect(loaded.filter((file) => file.includes(`${sep}research${sep}`))).toEqual([]);
  },
);
