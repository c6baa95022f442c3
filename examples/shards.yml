# In place of gate.yml, for a suite that is too slow on one machine.
# Each shard records the trials of a quarter of the tasks, within a quarter of the budget. The last job replays them in one
# ordinary run, so its verdict is one machine's. It pays for what they lack, from what is left of the budget.
# A shard cannot see the others' results, so together they can cost somewhat more than one machine.
# The comment names a shard that did not finish, whose spending goes uncounted.
name: Skills
on:
  pull_request: { types: [opened, synchronize, reopened, edited] }
  issue_comment: { types: [created] }
  merge_group:
  push: { branches: [main] }
concurrency:
  group: ${{ github.workflow }}-${{ github.event.pull_request.number || github.run_id }}
env:
  ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
jobs:
  shard:
    if: github.event_name != 'issue_comment' || startsWith(github.event.comment.body, '/regression-tax run')
    runs-on: ubuntu-latest
    permissions: { actions: read, contents: read, pull-requests: read }
    strategy:
      fail-fast: false
      matrix: { shard: [1, 2, 3, 4] }
    steps:
      - uses: OWNER/regression-tax@v0
        with:
          shard: ${{ matrix.shard }}/4
  gate:
    needs: shard
    # Runs when a shard has failed too, and makes up for it.
    if: ${{ !cancelled() && (github.event_name != 'issue_comment' || startsWith(github.event.comment.body, '/regression-tax')) }}
    runs-on: ubuntu-latest
    permissions: { actions: read, checks: write, contents: read, pull-requests: write, statuses: write }
    steps:
      - uses: OWNER/regression-tax@v0
        with:
          shards: 4
