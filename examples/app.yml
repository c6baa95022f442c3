# In place of gate.yml. With an app as the required status's source, no fork's workflow can pass for it.
# Give forks.yml the same token and bot-login, or it will keep a comment of its own.
# The app needs: Actions and Contents read; Checks, Commit statuses and Pull requests write.
# Its token lasts an hour, so a longer run cannot post its result until it is run again.
name: Skills
on:
  pull_request: { types: [opened, synchronize, reopened, edited] }
  issue_comment: { types: [created] }
  merge_group:
  push: { branches: [main] }
  workflow_dispatch:
concurrency:
  group: ${{ github.workflow }}-${{ github.event.pull_request.number || github.run_id }}
  cancel-in-progress: ${{ github.event.action == 'synchronize' }}
jobs:
  gate:
    # A fork's own run has no secrets, so it could get no token.
    if: >-
      (github.event_name != 'issue_comment' || startsWith(github.event.comment.body, '/regression-tax'))
      && (github.event_name != 'pull_request' || github.event.pull_request.head.repo.id == github.event.repository.id)
    runs-on: ubuntu-latest
    permissions: {}
    steps:
      - id: app
        uses: actions/create-github-app-token@v3
        with:
          client-id: ${{ vars.GATE_APP_CLIENT_ID }}
          private-key: ${{ secrets.GATE_APP_KEY }}
      - uses: OWNER/regression-tax@v0
        with:
          github-token: ${{ steps.app.outputs.token }}
          bot-login: ${{ steps.app.outputs.app-slug }}[bot]
          doctor: ${{ github.event_name == 'workflow_dispatch' }}
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
