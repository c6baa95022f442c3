name: regression-tax
description: Blocks a change to a skill library that leaves the agent worse, and names the line that did it.
branding: { icon: trending-down, color: red }
inputs:
  config:
    description: The config's path from the repository's root.
    default: regression-tax.yml
  name:
    description: Names this library's comment and status. By default, from the config's path.
  github-token:
    description: The job's token, or a GitHub App's.
    default: ${{ github.token }}
  bot-login:
    description: Whom the token writes as. Only that author's comment is trusted.
    default: github-actions[bot]
  report-only:
    description: Let a block or an inconclusive run pass. An error still fails.
    default: "false"
  doctor:
    description: Only check the set-up, and give no verdict.
    default: "false"
  progress-seconds:
    description: How long a run lasts before the comment shows its progress. 0 for never.
    default: "60"
  badge-branch:
    description: Where a run on the default branch publishes badges and their history. Needs `contents` write access.
  shard:
    description: Run one share of the tasks, such as `2/8`, and give no verdict.
  shards:
    description: Join this many shards of the same workflow run, and give the verdict.
outputs:
  verdict:
    description: "`pass`, `block`, `inconclusive` or `error`. Empty where the job gives no verdict."
  accepted:
    description: "`true` if a maintainer has accepted the block."
  cautions:
    description: Why a pass is amber, as in `report.json`, with commas between.
  net:
    description: Confirmed gains minus confirmed regressions, in tasks.
  gains:
    description: Tasks with a confirmed gain.
  regressions:
    description: Tasks with a confirmed regression.
  tax:
    description: Regressions divided by gains. Empty when there are no gains.
  report-dir:
    description: The folder that holds `report.json` and the other renderings.
  report-url:
    description: The address of the uploaded HTML report.
runs:
  using: node24
  main: dist/action.js
  post: dist/post.js
