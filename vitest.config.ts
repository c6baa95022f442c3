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

const project = (name: string, include: string, exclude: string[] = []) => ({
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
