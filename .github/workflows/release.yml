# A tag such as v0.2.0 becomes a release, and moves v0, which is what workflows name in `uses:`.
name: Release
on:
  push: { tags: ["v[0-9]+.[0-9]+.[0-9]+"] }
permissions: { contents: read }
concurrency: release
jobs:
  ci:
    uses: ./.github/workflows/ci.yml
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: actions/setup-node@v5
        with: { node-version: 20, package-manager-cache: false }
      - name: The tag is the package's version
        run: test "v$(node -p 'require("./package.json").version')" = "$GITHUB_REF_NAME"
      - name: The committed bundle is what the source gives
        run: |
          npm ci
          npm run bundle
          git add --intent-to-add dist
          git diff --exit-code --stat HEAD -- dist
  # Installs nothing, since it holds the only token that can write.
  release:
    needs: [ci, build]
    runs-on: ubuntu-latest
    permissions: { contents: write }
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - run: npm pack --ignore-scripts
      - run: gh release create "$GITHUB_REF_NAME" ./*.tgz --verify-tag --generate-notes
      # Through the API, since GitHub can refuse the job's token a push of a tag whose workflows differ.
      - name: Move the major tag
        run: |
          refs="repos/$GITHUB_REPOSITORY/git/refs"
          major="${GITHUB_REF_NAME%%.*}"
          commit="$(git rev-parse HEAD)"
          gh api --method PATCH "$refs/tags/$major" -f "sha=$commit" -F force=true ||
            gh api --method POST "$refs" -f "ref=refs/tags/$major" -f "sha=$commit"
