import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import { onTestFinished } from "vitest";
import { builtInAgent } from "../../../src/agents/built-in/loop.ts";
import { openAgent } from "../../../src/agents/index.ts";
import { configSchema } from "../../../src/config/schema.ts";
import { textFile } from "../../../src/files.ts";
import { assembleLibrary } from "../../../src/library/library.ts";
import { installedFor } from "../../../src/library/plugins.ts";
import { Budget } from "../../../src/models/budget.ts";
import { Gateway } from "../../../src/models/gateway.ts";
import { Tape } from "../../../src/models/tape.ts";
import { temporaryFolder } from "../../support/repository.ts";
import { streamingModel } from "../proxy/streaming-model.ts";

/** The agents' releases are installed here the first time. */
export const CACHE = { XDG_CACHE_HOME: resolve(".cache") };

export const filesOf = (texts) =>
  new Map(Object.entries<string>(texts).map(([path, text]) => [path, textFile(text, text.startsWith("#!"))]));

export const libraryOf = (texts) => installedFor(assembleLibrary(filesOf(texts)));

export async function openModel(script) {
  const model = await streamingModel(script);
  onTestFinished(model.close);
  return model;
}

/** Gives these results in turn, by how many tool calls the conversation has had. */
export const inTurn =
  (...steps) =>
  ({ outputs }) =>
    steps[Math.min(outputs.length, steps.length - 1)];

/** A PATH on which a shell script stands in front of `program`. It can call the real one as $REAL. */
export function pathWith(program, script) {
  const folder = temporaryFolder();
  const real = execFileSync("sh", ["-c", `command -v ${program} || true`], { encoding: "utf8" }).trim();
  writeFileSync(join(folder, program), `#!/bin/sh\nREAL='${real}'\n${script}\n`, { mode: 0o755 });
  return `${folder}:${process.env.PATH}`;
}

let bundled: Promise<{ virtualSandbox }>;

/** The emulated sandbox starts its thread from its own folder, so it is built beside the bundle's. */
export async function openVirtualSandbox(seconds = 60) {
  const outfile = resolve(`.build/virtual-sandbox-${process.pid}.js`);
  const entryPoints = ["src/agents/sandbox/virtual/virtual.ts"];
  bundled ??= build({ entryPoints, outfile, bundle: true, format: "esm", platform: "node" }).then(
    () => import(outfile),
  );
  const sandbox = (await bundled).virtualSandbox(seconds);
  onTestFinished(() => sandbox.close());
  return sandbox;
}

/** A real agent with a real gateway and tape, for single episodes. */
export async function openBench(
  settings,
  model,
  { stateFolder = join(temporaryFolder(), "state"), hostEnv = {}, needsPrograms = false } = {},
) {
  const config = configSchema.parse({ model: "openai-compatible/scripted", ...settings });
  const tape = new Tape({ folder: join(stateFolder, "tape") });
  const gateway = new Gateway(config, model?.env ?? {}, tape);
  const agent =
    config.sandbox === "virtual"
      ? builtInAgent({ config, gateway, sandbox: await openVirtualSandbox() })
      : await openAgent({
          config,
          gateway,
          stateFolder,
          needsPrograms,
          hostEnv: { ...process.env, ...CACHE, ...hostEnv },
        });
  onTestFinished(async () => {
    await agent.close();
    tape.close();
  });
  const budget = new Budget(config.budget);
  function run({ library = libraryOf({}), files = {}, probe = undefined, caller = {}, ...task } = {}) {
    return agent.run({
      task: { id: "task", prompt: "Begin.", checks: [], files: filesOf(files), ...task },
      library,
      probe,
      caller: { trial: 0, priority: 0, budget, ...caller },
    });
  }
  return { run, agent, stateFolder };
}
