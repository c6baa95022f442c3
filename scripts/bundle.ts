import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { gzipSync } from "fflate";
import { writeDeclarations } from "./declarations.ts";

// The folder must lie directly under the root, where the bundle looks for the demo's files.
const outdir = process.argv[2] ?? "dist";

rmSync(outdir, { recursive: true, force: true });
await build({
  entryPoints: {
    cli: "src/cli/main.ts",
    action: "src/action/main.ts",
    post: "src/action/post.ts",
    index: "src/index.ts",
    "shell-worker": "src/agents/sandbox/virtual/worker.ts",
  },
  outdir,
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  platform: "node",
  target: "node20",
  // Its build for Node reads the environment for every token, and cannot be shaken.
  alias: { yaml: "./node_modules/yaml/browser/index.js" },
  loader: { ".wasm": "file" },
  plugins: [
    {
      // A split bundle gives an imported CommonJS module a default export alone, and Google's client expects names.
      name: "gaxios",
      setup: ({ onLoad }) =>
        onLoad({ filter: /gaxios[\\/].*gaxios\.js$/ }, ({ path }) => ({
          contents: readFileSync(path, "utf8").replace(
            "await import('https-proxy-agent')",
            "require('https-proxy-agent')",
          ),
        })),
    },
  ],
  legalComments: "eof",
  // Bundled CommonJS packages ask for Node's own modules through `require`.
  banner: {
    js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
  },
  logLevel: "warning",
});
// The HTML report reads these from beside its module, which in the bundle is this folder.
cpSync("src/report/html/assets", `${outdir}/assets`, { recursive: true, filter: (path) => !path.endsWith(".json") });
// The emulated shell's Python. Unlike Node's own gzip, this one gives the same bytes on every machine.
const python = "node_modules/just-bash/vendor/cpython-emscripten";
cpSync(`${python}/python.cjs`, `${outdir}/python/python.js`);
cpSync(`${python}/python313.zip`, `${outdir}/python/python313.zip`);
writeFileSync(
  `${outdir}/python/python.wasm.gz`,
  gzipSync(readFileSync(`${python}/python.wasm`), { level: 1, mtime: 0 }),
);
writeFileSync(
  `${outdir}/python/NOTICE`,
  "CPython 3.13, as the just-bash package builds it for WebAssembly.\nCopyright (c) 2001 Python Software Foundation. Its license is at https://docs.python.org/3.13/license.html.\n",
);
if (!process.argv.includes("--no-types")) writeDeclarations(`${outdir}/types`);
