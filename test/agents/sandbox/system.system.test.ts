import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { InputError } from "../../../src/errors.ts";
import { textOf } from "../../../src/files.ts";
import { KEY, modelServer, say, use } from "../../support/model-server.ts";
import { repository, startCli, temporaryFolder } from "../../support/repository.ts";
import { config, HARMFUL, openShop, skillFile } from "../../support/shop.ts";
import { textsOf } from "../../tasks/kit.ts";
import { filesOf, libraryOf, openBench, pathWith } from "../support/kit.ts";
import { expectFilesTakenIn } from "../support/taken-in-suite.ts";

const LIBRARY = libraryOf({ "skills/a/SKILL.md": "---\nname: a\ndescription: A.\n---\nBe brief.\n" });
const REFUSING = 'echo "bwrap: setting up uid map: Permission denied" >&2; exit 1';

async function openWorkspace(settings = {}, options = {}, seconds = undefined) {
  const { agent } = await openBench({ sandbox: "system", ...settings }, undefined, options);
  return agent.sandbox.open(filesOf({ "in.txt": "4\n" }), LIBRARY, seconds);
}

const running = (mark) =>
  readdirSync("/proc").filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(mark);
    } catch {
      return false;
    }
  });

test("runs real programs at fixed paths, keeps files between commands, and protects the library", async () => {
  const workspace = await openWorkspace();
  expect(await workspace.write("/workspace/new/note.txt", "hello")).toBe(true);
  expect(await workspace.write("/library/skills/a/SKILL.md", "")).toBe(false);
  const { output } = await workspace.run(
    "pwd; perl -e 'print 6 * 7' > out.txt; ls -A ~; : > /library/skills/a/SKILL.md",
  );
  expect(output).toMatch(/^\/workspace\n[^\n]*Read-only file system\n$/);
  expect(textOf(await workspace.read("/library/skills/a/SKILL.md"))).toContain("Be brief.");
  expect(await workspace.run("no-such-program")).toMatchObject({ exitCode: 127 });
  expect(textsOf(await workspace.close())).toEqual({ "in.txt": "4\n", "new/note.txt": "hello", "out.txt": "42" });
});

test("a link leads to no file of the host, for the agent or for the graders", async () => {
  const secret = join(temporaryFolder(), "secret.txt");
  writeFileSync(secret, "outside");
  const workspace = await openWorkspace();
  expect((await workspace.run(`ln -s ${secret} link; mkfifo pipe; cat link`)).exitCode).toBe(1);
  expect(await workspace.read("/workspace/link")).toBeUndefined();
  await workspace.write("/workspace/link", "changed");
  expect([...(await workspace.close()).keys()]).toEqual(["in.txt"]);
  expect(readFileSync(secret, "utf8")).toBe("outside");
});

test("a checkout inside a folder that is shown stays hidden", async () => {
  const shown = mkdtempSync("/var/tmp/regression-tax-test-");
  onTestFinished(() => rmSync(shown, { recursive: true }));
  mkdirSync(join(shown, "checkout"));
  for (const path of ["tool.txt", "checkout/answers.txt"]) writeFileSync(join(shown, path), "");
  const options = { stateFolder: join(shown, "checkout/state"), hostEnv: { REGRESSION_TAX_MOUNTS: shown } };
  const workspace = await openWorkspace({}, options);
  expect((await workspace.run(`find ${shown} -type f`)).output).toBe(`${shown}/tool.txt\n`);
  await expect(openWorkspace({}, { hostEnv: { REGRESSION_TAX_MOUNTS: "/tmp" } })).rejects.toThrow(
    "a folder of its own",
  );
});

test.each([
  ["built-in", {}],
  ["external", { agent: "command", agentCommand: "bash" }],
])("the %s agent's commands get no key, reach no listener and leave no process", async (_, settings) => {
  let connections = 0;
  const listener = createServer((socket) => socket.destroy() && connections++).listen(0, "127.0.0.1");
  onTestFinished(() => void listener.close());
  await once(listener, "listening");
  const mark = `${process.pid}.25`;
  const script = `env; (: > /dev/tcp/127.0.0.1/${listener.address().port}) 2>&1
    setsid sleep ${mark} > /dev/null 2>&1 & until grep -qs sleep /proc/$!/cmdline; do :; done; echo started`;
  const options = { hostEnv: { OPENAI_API_KEY: KEY } };
  const output = settings.agent
    ? (await (await openBench(settings, undefined, options)).run({ prompt: script })).trace.answer
    : (await (await openWorkspace({}, options)).run(script)).output;
  expect(output).toMatch(/Connection refused\nstarted\n?$/);
  expect(output).not.toContain(KEY);
  expect(connections).toBe(0);
  expect(running(mark)).toEqual([]);
});

test("a listing of the workspace shows no time of this run", async () => {
  const { output } = await (await openWorkspace()).run("ls -la --time-style=+%Y");
  expect(output.match(/\d{4} \S+$/gm)).toEqual(["2020 .", "2020 ..", "2020 in.txt"]);
});

test("a run that is killed leaves no folder and no process", async () => {
  const [TMPDIR, mark] = [temporaryFolder(), `${process.pid}.5`];
  const settings = { agent: "command", agentCommand: `sleep ${mark}`, model: "openai/unused" };
  const repo = repository({
    "regression-tax.yml": JSON.stringify(settings),
    "evals/tasks.yml": "- { id: wait, prompt: Wait., expect: { number: 4 } }",
    "skills/a/SKILL.md": skillFile("a", "A.", "Be brief."),
  });
  repo.write({ "skills/a/SKILL.md": skillFile("a", "A.", "Be long.") });
  const cli = startCli(repo.root, ["check", "--base", "main"], { TMPDIR });
  await expect.poll(() => running(mark), { timeout: 60_000 }).not.toEqual([]);
  cli.kill("SIGKILL");
  await expect.poll(() => [...running(mark), ...readdirSync(TMPDIR)], { timeout: 20_000 }).toEqual([]);
});

test("time, memory and output are limited", async () => {
  const mark = `${process.pid}.75`;
  await expect((await openWorkspace({}, {}, 1)).run(`sleep ${mark} & sleep ${mark}`)).rejects.toThrow("commandSeconds");
  expect(running(mark)).toEqual([]);
  const small = await openWorkspace({ sandboxMegabytes: 32 });
  await expect(small.run("perl -e '$x = q(a) x 64e6; sleep 60'")).rejects.toThrow("sandboxMegabytes");
  const { output, exitCode } = await small.run("yes");
  expect(output.length).toBeLessThanOrEqual(16 * 2 ** 20);
  expect(exitCode).not.toBe(0);
});

test("what an episode writes is limited in all, wherever it goes", async () => {
  const workspace = await openWorkspace();
  expect((await workspace.run("fallocate -l 900M /tmp/a && fallocate -l 900M ~/b && sleep 2")).exitCode).toBe(0);
  await expect(workspace.run("fallocate -l 900M /dev/shm/c; sleep 25")).rejects.toThrow("over 2 GiB of files");
  await expect(workspace.run("true")).rejects.toThrow("over 2 GiB of files");
  await workspace.close();
});

test("setup runs once, and what it installs is read-only", async () => {
  const setup = 'mkdir $TOOLS/bin; echo "echo $(date +%N)" > $TOOLS/bin/stamp; chmod +x $TOOLS/bin/stamp';
  const options = { stateFolder: join(temporaryFolder(), "state") };
  const stamp = async () => (await (await openWorkspace({ setup }, options)).run("rm $TOOLS/bin/stamp; stamp")).output;
  const first = await stamp();
  expect(first).toMatch(/^\d{9}\n.*Read-only/);
  expect(await stamp()).toBe(first);
  await expect(openWorkspace({ setup: "echo no such package; false; true" })).rejects.toThrow(
    /setup.*no such package/s,
  );
});

test("the built-in agent finds a regression in it, with base's setup and without the expected answers", async () => {
  const { check, model } = await openShop({
    base: { "regression-tax.yml": config("setup: echo base > $TOOLS/side") },
    changes: { ...HARMFUL, "regression-tax.yml": config("setup: exit 1") },
  });
  const { script } = model;
  model.script = (view) => {
    const step = script(view);
    if (step.call?.name === "bash")
      step.call.input.command = `cat $TOOLS/side; grep -rl expect /workspace /library ~ /tmp`;
    return step;
  };
  const { status, report } = await check();
  expect(status).toBe(1);
  expect(report.tasks.find(({ id }) => id === "tea").cause.mechanism).toBe("grounding");
  const searches = model.requests.filter(({ calls }) => calls.at(-1)?.name === "bash");
  expect(new Set(searches.map(({ outputs }) => outputs.at(-1)))).toEqual(new Set(["base\n\nExit status 1"]));
});

test("refuses with the fix where no sandbox can start", async () => {
  const refusal = (PATH) => openWorkspace({}, { hostEnv: { PATH } }).catch((error) => error);
  expect(await refusal(temporaryFolder())).toEqual(
    new InputError('The system sandbox needs bwrap on PATH. Run "sudo apt-get install bubblewrap".'),
  );
  const error = await refusal(pathWith("bwrap", REFUSING));
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(/Permission denied.*sudo sysctl/);
});

test("only a runner of GitHub's is prepared, for the Action, and only where it needs to be", async () => {
  const log = join(temporaryFolder(), "sudo.txt");
  const [sudo] = pathWith("sudo", `echo "$@" > ${log}`).split(":");
  const PATH = `${sudo}:${pathWith("bwrap", `[ -e ${log} ] && exec "$REAL" "$@"; ${REFUSING}`)}`;
  const env = { RUNNER_OS: "Linux", RUNNER_ENVIRONMENT: "github-hosted", REGRESSION_TAX_PREPARE_SANDBOX: "1", PATH };
  const kindWith = async (changes, needsPrograms = true) =>
    (await openBench({}, undefined, { hostEnv: { ...env, ...changes }, needsPrograms })).agent.sandbox.kind;
  expect(await kindWith({}, false)).toBe("virtual");
  expect(await kindWith({ RUNNER_ENVIRONMENT: "self-hosted" })).toBe("virtual");
  expect(await kindWith({ REGRESSION_TAX_PREPARE_SANDBOX: "" })).toBe("virtual");
  expect(await kindWith({ PATH: `${sudo}:${process.env.PATH}` })).toBe("system");
  expect(existsSync(log)).toBe(false);
  expect(await kindWith({})).toBe("system");
  expect(readFileSync(log, "utf8")).toMatch(/install.*bubblewrap.*sysctl/);
});

test("a host that refuses a sandbox inside a private network is found out at the start", async () => {
  const hostEnv = { PATH: pathWith("nsenter", 'echo "nsenter: Operation not permitted" >&2; exit 1') };
  await expect(openBench({ agent: "command", agentCommand: "true" }, undefined, { hostEnv })).rejects.toThrow(
    /cannot start.*nsenter/,
  );
  expect((await openBench({ sandbox: "system" }, undefined, { hostEnv })).agent.sandbox.kind).toBe("system");
});

test("no reply that was recorded in one sandbox serves the other", async () => {
  const model = await modelServer(() => say("Done."));
  const virtual = await openBench({ sandbox: "virtual" }, model);
  await virtual.run();
  await (await openBench({ sandbox: "system" }, model, { stateFolder: virtual.stateFolder })).run();
  expect(model.requests).toHaveLength(2);
  await (await openBench({ sandbox: "virtual" }, model, { stateFolder: virtual.stateFolder })).run();
  expect(model.requests).toHaveLength(2);
});

test("tells which files the built-in agent took in", () =>
  expectFilesTakenIn(
    {
      settings: { sandbox: "system" },
      load: (name) => use("skill", { name }),
      shell: (command) => use("bash", { command }),
    },
    modelServer,
  ));

test.each([
  ["system", () => ({})],
  ["emulated", () => ({ PATH: pathWith("bwrap", REFUSING) })],
])("a Python script that breaks as it runs is caught by default, in the %s sandbox", async (kind, env) => {
  const command = "python /library/skills/tea/price.py && python3 -c 'import sys; print(sys.platform)'";
  const plan = [use("skill", { name: "tea" }), use("bash", { command })];
  const model = await modelServer(({ outputs, tools }) =>
    tools.includes("skill") ? (plan[outputs.length] ?? say(outputs[1])) : say("I do not know."),
  );
  const repo = repository({
    "regression-tax.yml": "model: openai-compatible/scripted",
    "evals/tasks.yml": "- { id: tea, skill: tea, prompt: Price the tea., expect: { contains: costs 4 } }",
    "skills/tea/SKILL.md": skillFile("tea", "Prices tea.", "Run price.py."),
    "skills/tea/price.py": 'print("costs", {"tea": 4}["tea"])\n',
  });
  repo.write({ "skills/tea/price.py": 'print("costs", {"tea": 4}["Tea"])\n' });
  const { status, report } = await repo.cli(["check", "--base", "main"], { ...model.env, ...env() });
  expect(status).toBe(1);
  expect(report.tasks[0]).toMatchObject({ outcome: "regression", cause: { file: "skills/tea/price.py" } });
  expect(model.requests.flatMap(({ outputs }) => outputs)).toContain(
    `costs 4\n${kind === "system" ? "linux" : "emscripten"}\n`,
  );
});
