import { createRequire } from "node:module";
import { defineConfig } from "vitest/config";

/** A test's name or folder says which suite it is in. All others are quick. */
const SLOWER = {
  slow: "test/**/*.slow.test.ts",
  browser: "test/**/*.browser.test.ts",
  agents: "test/**/*.system.test.ts",
  github: "test/github/**/*.test.ts",
  stress: "test/stress/**/*.test.ts",
  package: "test/package/**/*.test.ts",
};

/** As in the bundle, importing a .wasm file gives its path. */
const wasmPaths = {
  name: "wasm-paths",
  enforce: "pre" as const,
  resolveId: (id: string) => (id.endsWith(".wasm") ? `\0${id}:path` : null),
  load(id: string) {
    const name = /^.(.*\.wasm):path$/.exec(id)?.[1];
    return name ? `export default ${JSON.stringify(createRequire(import.meta.url).resolve(name))}` : null;
  },
};

const project = (name: string, include: string, exclude: string[] = []) => ({
  plugins: [wasmPaths],
  test: {
    name,
    include: [include],
    exclude,
    setupFiles: "test/support/seed.ts",
    maxWorkers: 2,
    testTimeout: 90_000,
    hookTimeout: 90_000,
  },
});

export default defineConfig({
  test: {
    globalSetup: "test/support/build.ts",
    projects: [
      project("quick", "test/**/*.test.ts", Object.values(SLOWER)),
      ...Object.entries(SLOWER).map(([name, include]) => project(name, include)),
    ],
  },
});
