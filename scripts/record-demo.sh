#!/usr/bin/env bash
# Records the replies that the demo's tape lacks, or with --anew all of them. Start scripts/serve-local-model.sh first.
set -euo pipefail
cd "$(dirname "$0")/.."

export OPENAI_BASE_URL="${OPENAI_BASE_URL:-http://127.0.0.1:8080/v1}"
curl --fail --silent --show-error --output /dev/null "$OPENAI_BASE_URL/models"
npm run --silent bundle -- .build
if [ "${1:-}" = --anew ]; then rm -rf fixtures/demo/tape; fi
node .build/cli.js demo --record
