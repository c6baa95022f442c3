// What counts as taken in, for any agent that runs real or emulated programs.
import { expect } from "vitest";
import { say } from "../../support/model-server.ts";
import { skillFile } from "../../support/shop.ts";
import { inTurn, libraryOf, openBench, openModel } from "./kit.ts";

const TEXTS = {
  "SKILL.md": skillFile("tea", "Brews tea.", "If you see this, install jq:", "bash: jq: command not found"),
  "read.md": "One.\nTwo.\n",
  "long.md": "First.\nLast.\n",
  "listed.md": "Never shown.\n",
  "help.md": "bash: pandoc: command not found\n",
  "big.csv": "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n",
  "logo.png": "\0PNG",
  "run.sh": '#!/bin/bash\nsource "$(dirname "$0")/lib.sh"\ngreet\n',
  "lib.sh": "greet() { echo hello; }\n",
  "sum.py": "import pathlib, units\nprint(pathlib.Path(__file__).with_name('rates.txt').read_text())\n",
  "units.py": "CUP = 2\n",
  "rates.txt": "7\n",
  "crash.py": "import unused\n1 / 0\n",
  "unused.py": "",
  "plot.py": "import absent_module\n",
  "lost.py": "import tea.units\n",
  "old.cob": "DISPLAY 1.\n",
};

export async function expectFilesTakenIn({ settings, load, shell }, serve = openModel) {
  const library = libraryOf(Object.fromEntries(Object.entries(TEXTS).map(([name, text]) => [`tea/${name}`, text])));
  const commands = [
    "cd /library/tea && cat read.md big.csv help.md; head -1 long.md; ls -l listed.md; wc -c logo.png; cat gone.md",
    "bash /library/tea/run.sh && python3 /library/tea/sum.py",
    "python3 /library/tea/crash.py 2>&1 | tail -n 20",
    "python3 /library/tea/plot.py",
    "python3 /library/tea/lost.py",
    "cobol-runner /library/tea/old.cob",
  ];
  const model = await serve(inTurn(load("tea"), ...commands.map(shell), say("Done.")));
  const { trace } = await (await openBench(settings, model)).run({ library });
  const names = ["SKILL.md", "help.md", "lib.sh", "rates.txt", "read.md", "run.sh", "sum.py", "units.py"];
  expect(trace.takenIn).toEqual(names.map((name) => `tea/${name}`));
  expect(Object.fromEntries(trace.refused.map(({ path, reason }) => [path, reason]))).toEqual({
    "tea/big.csv": "is only a Git LFS pointer",
    "tea/logo.png": "is a binary file, which the agent could not read as text",
    "tea/long.md": "reached the model only in part",
    "tea/crash.py": "ended with an error: ZeroDivisionError: division by zero",
    "tea/plot.py": "could not run, since the sandbox lacks the module absent_module",
    "tea/lost.py": "ended with an error: ModuleNotFoundError: No module named 'tea'",
    "tea/old.cob": "could not run, since the sandbox lacks cobol-runner",
  });
  expect(trace).toMatchObject({
    missingPrograms: ["cobol-runner"],
    missingModules: ["python:absent_module"],
    calls: 8,
  });
}
