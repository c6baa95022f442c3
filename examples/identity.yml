# In place of gate.yml, with no stored key: the provider takes the job's OIDC token.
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
    if: github.event_name != 'issue_comment' || startsWith(github.event.comment.body, '/regression-tax')
    runs-on: ubuntu-latest
    permissions:
      actions: read
      checks: write
      contents: read
      pull-requests: write
      statuses: write
      id-token: write
    steps:
      - uses: OWNER/regression-tax@v0
        with:
          doctor: ${{ github.event_name == 'workflow_dispatch' }}
        env:
          ANTHROPIC_FEDERATION_RULE_ID: ${{ vars.ANTHROPIC_FEDERATION_RULE_ID }}
          ANTHROPIC_ORGANIZATION_ID: ${{ vars.ANTHROPIC_ORGANIZATION_ID }}
          ANTHROPIC_SERVICE_ACCOUNT_ID: ${{ vars.ANTHROPIC_SERVICE_ACCOUNT_ID }}
