# Takes over the push trigger of gate.yml, so that only runs on the default branch can write contents.
# The scheduled runs keep the cache from expiring.
#
# A finished audit commits these files to the branch, in a folder with the library's name if it has one:
#   net-gain.svg, tax.svg     the badges, as in ![net gain](../badges/net-gain.svg?raw=true)
#   net-gain.json, tax.json   the same, for a shields.io endpoint badge
#   history.svg               a chart of both
#   history.json              { version: 1, entries }: the last 1,000, each with commit, committed, measured, model,
#                             net, gains, regressions, tax and tasks
name: Skill badges
on:
  push: { branches: [main] }
  schedule: [{ cron: "17 4 * * 1,5" }]
  workflow_dispatch:
jobs:
  gate:
    runs-on: ubuntu-latest
    permissions: { actions: read, contents: write, pull-requests: read }
    steps:
      - uses: OWNER/regression-tax@v0
        with:
          badge-branch: badges
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
