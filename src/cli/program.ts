import { Command, InvalidArgumentError, Option } from "commander";
import packageJson from "../../package.json" with { type: "json" };
import { CHAIN_STEPS } from "../tasks/chain.ts";

/** Commands load their code only when they run, which keeps `--help` quick. */
export function buildProgram(): Command {
  const program = new Command("regression-tax")
    .description("Does this change to a skill library leave the agent better or worse, and which line did it?")
    .version(packageJson.version)
    .addHelpText("after", "\nExit status: 0 pass, 1 block, 2 bad input or usage, 3 inconclusive.")
    .exitOverride();
  const measuring = (name: string, description: string): Command =>
    program.command(name).description(description).addOption(configOption()).addOption(outOption());

  measuring("check", "compare the library on head with base, and give a verdict")
    .requiredOption("--base <rev>", "the revision to compare with, such as main")
    .option("--head <rev>", "the revision to judge (default: the working tree)")
    .option("--model <name>", "compare this model with the config's")
    .addOption(planOption())
    .action(async (options) => finish(await (await import("../commands/check/command.ts")).check(options)));

  measuring("backtest", "run the gate over the last commits that changed the library")
    .option("--commits <count>", "how many commits", wholeNumber(1, 1000), 10)
    .addOption(planOption())
    .action(async (options) => finish(await (await import("../commands/backtest/command.ts")).backtest(options)));

  measuring("audit", "measure the whole library against no skills")
    .addOption(planOption())
    .option("--library <dir...>", "folders of skills to rank, in place of the config's")
    .option("--model <name...>", "models to rank, in place of the config's")
    .action(async (options) => finish(await (await import("../commands/audit/command.ts")).audit(options)));

  measuring("calibrate", "measure the suite's noise against a placebo edit")
    .option("--trials <count>", "trials of each task under each library", wholeNumber(2, 100), 5)
    .action(async (options) => finish(await (await import("../commands/calibrate/command.ts")).calibrate(options)));

  program
    .command("try")
    .description("run one task once in the working tree, and show its steps and grades")
    .argument("<task>", "the task's id")
    .addOption(configOption())
    .option("--trial <number>", "which draw; each is recorded on the tape", wholeNumber(1, 100), 1)
    .action(async (task, options) => finish(await (await import("../commands/try.ts")).tryOne(task, options)));

  program
    .command("demo")
    .description("replay a real model's recorded run on an example change; needs no key and no network")
    .addOption(outOption())
    .addOption(new Option("--record", "call the model for what the demo's tape lacks").hideHelp())
    .action(async (options) => finish(await (await import("../commands/demo.ts")).demo(options)));

  program
    .command("explain")
    .description("show one task of the last report: its checks, cause, tested fix and episodes")
    .argument("<task>", "the task's id")
    .option("--out <dir>", "the folder that holds report.json (default: .regression-tax/report)")
    .action(async (task, options) => finish(await (await import("../commands/explain.ts")).explain(task, options)));

  program
    .command("init")
    .description("write the config, the pin and the workflow, and say what a pull request will cost")
    .option("--model <name>", "the model for a new config, as provider/model")
    .option("--keyless", "sign in with the job's OIDC token in place of a stored key, where the provider allows it")
    .option("--draft [skills...]", "have the model write tasks for the skills that lack them, or for some of those")
    .addOption(configOption())
    .action(async (options) =>
      finish(await (await import("../commands/init/command.ts")).init(options, await import("../github/workflow.ts"))),
    );
  program
    .command("keep")
    .description("save the last report's useful model-written tasks as a task file")
    .option("--out <dir>", "the folder that holds report.json (default: .regression-tax/report)")
    .action(async (options) => finish(await (await import("../commands/keep.ts")).keep(options)));
  program
    .command("doctor")
    .description("make one tiny call to each model, start the sandbox and the agent, and say what to mend")
    .addOption(configOption())
    .action(async (options) => finish(await (await import("../commands/doctor.ts")).doctor(options)));
  program
    .command("lint")
    .description("find faults in the skills, with no model")
    .argument("[dir]", "a folder of skills, or one skill (default: the library)")
    .addOption(configOption())
    .action(async (dir, options) => finish(await (await import("../commands/lint.ts")).lint(dir, options)));
  program
    .command("pin")
    .description("renew the pinned sample of tasks")
    .addOption(configOption())
    .action(async (options) => finish(await (await import("../commands/pin.ts")).pin(options)));

  program
    .command("adapt")
    .description("find recurring faults in the built-in agent's interface, and mend them in the harness file")
    .addOption(configOption())
    .addOption(outOption())
    .option("--transfer <model>", "also measure the harness on this model")
    .action(async (options) => finish(await (await import("../commands/adapt.ts")).adapt(options)));

  program
    .command("entropy")
    .description("measure which skills do worse after another in one conversation")
    .addOption(configOption())
    .addOption(outOption())
    .addOption(chainCount("--compose", "also write and run a benchmark of longer chains", 12))
    .addOption(chainCount("--export", "also write chains as training data", 300))
    .option(
      "--steps <count>",
      "the length of those chains (default: 4 for --compose, 2 to 4 for --export)",
      wholeNumber(CHAIN_STEPS.least, CHAIN_STEPS.most),
    )
    .option("--plan", "print how many chains the pairs would take, and make no call")
    .action(async (options) => finish(await (await import("../commands/entropy.ts")).entropy(options)));

  program
    .command("reward")
    .description("add the skill-entropy reward to JSON Lines of completions, from standard input to output")
    .argument("<rubric>", 'the rubric.json that "entropy --export" wrote')
    .option("--tokens <count>", "the most tokens to pay a judge and embeddings for", wholeNumber(1, 1e12))
    .action(async (rubric, options) =>
      finish(await (await import("../commands/reward.ts")).reward({ rubric, ...options })),
    );

  program
    .command("github")
    .description("check a GitHub pull request from any CI system, and post the comment and the status")
    .addOption(new Option("--repo <owner/name>", "the repository").env("GITHUB_REPOSITORY").makeOptionMandatory())
    .requiredOption("--pull-request <number>", "the pull request", pullNumber)
    .addOption(
      new Option("--server-url <url>", "GitHub's address").env("GITHUB_SERVER_URL").default("https://github.com"),
    )
    .addOption(new Option("--api-url <url>", "the REST API's address (default: the server's)").env("GITHUB_API_URL"))
    .option("--bot-login <login>", "whom GITHUB_TOKEN writes as; needed for an app's token (default: the token's user)")
    .option("--approve <commit>", "the full hash of a fork's commit that a maintainer has read")
    .option("--name <name>", "tells this library's comment and status from others' (default: from the config's path)")
    .option("--run-url <url>", "the CI run's page, to link")
    .option("--report-only", "post the result, and pass whatever it is")
    .addOption(configOption())
    .addOption(outOption())
    .action(async (options) => finish(await (await import("./github.ts")).github(options)));
  return program;
}

const configOption = (): Option =>
  new Option("--config <file>", "the config (default: regression-tax.yml at the repository's root)");

const outOption = (): Option => new Option("--out <dir>", "where results go (default: .regression-tax/report)");

const planOption = (): Option => new Option("--plan", "print the expected calls, tokens and cost, and make no call");

const wholeNumber =
  (least: number, most: number) =>
  (text: string): number => {
    const count = Number(text);
    if (Number.isInteger(count) && count >= least && count <= most) return count;
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };

/** Makes a command's result the exit status. */
function finish(status: number): void {
  process.exitCode = status;
}

const chainCount = (flag: string, description: string, usual: number): Option =>
  new Option(`${flag} [chains]`, description).preset(String(usual)).argParser(wholeNumber(3, 100_000));

function pullNumber(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give the pull request's number.");
}
