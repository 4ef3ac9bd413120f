# The jobs only call release/, which checks, lints, tests and builds before it publishes.
# See docs/releasing.md.
name: Publish

on:
  schedule:
    - cron: '0 8 * * *'
  release:
    types: [published]
  workflow_dispatch:
    inputs:
      channel:
        type: choice
        options: [canary, mcp-registry]
      tag:
        description: For mcp-registry, the release to catch up on, such as v1.2.3
        type: string
      dry-run:
        description: Only say what would be published
        type: boolean

permissions: {}

concurrency:
  group: publish-${{ github.event.release.tag_name || inputs.tag || 'canary' }}
  cancel-in-progress: false

env:
  TAG: ${{ github.event.release.tag_name || inputs.tag }}
  PRERELEASE: ${{ github.event.release.prerelease && '--prerelease' || '' }}
  DRY_RUN: ${{ inputs.dry-run && '--dry-run' || '' }}

jobs:
  canary:
    name: Canary to npm
    if: github.event_name == 'schedule' || inputs.channel == 'canary'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    environment: release
    permissions:
      contents: read
      id-token: write # npm's trusted publishing, and provenance
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      # Its npm is new enough for trusted publishing, which Node 20's is not.
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 24
          package-manager-cache: false
      - run: npm run release:publish -- canary ${DRY_RUN:+"$DRY_RUN"}

  npm:
    name: Release to npm
    if: github.event_name == 'release'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    environment: release
    permissions:
      contents: read
      id-token: write # npm's trusted publishing, and provenance
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 24
          package-manager-cache: false
      - run: npm run release:publish -- release --tag "$TAG" ${PRERELEASE:+"$PRERELEASE"}

  docker:
    name: Image to the container registry
    if: github.event_name == 'release'
    runs-on: ubuntu-latest
    timeout-minutes: 45
    environment: release
    permissions:
      contents: read
      id-token: write # exchanged for an Azure login
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 24
          package-manager-cache: false
      - uses: oras-project/setup-oras@38de303aac69abb66f3e6255b7198bff35f323e3 # v2.0.0
        with:
          version: 1.2.3
      # The default builder cannot write an index of two architectures.
      - run: docker buildx create --use
      - id: settings
        run: >-
          npm run --silent release:settings --
          containerRegistry azureClientId azureTenantId azureSubscriptionId >> "$GITHUB_OUTPUT"
      - uses: azure/login@f5d393ae46f8fde4be8b75f32e3fc50e654ad0ca # v3.0.1
        with:
          client-id: ${{ steps.settings.outputs.azureClientId }}
          tenant-id: ${{ steps.settings.outputs.azureTenantId }}
          subscription-id: ${{ steps.settings.outputs.azureSubscriptionId }}
      - run: az acr login --name "$REGISTRY"
        env:
          REGISTRY: ${{ steps.settings.outputs.containerRegistry }}
      - run: npm run release:publish -- docker --tag "$TAG" ${PRERELEASE:+"$PRERELEASE"}

  mcp-registry:
    name: server.json to the MCP Registry
    needs: [npm, docker]
    # By hand the other jobs are skipped, and the channel itself checks that their packages are out.
    if: >-
      !cancelled() && (inputs.channel == 'mcp-registry' ||
      (needs.npm.result == 'success' && needs.docker.result == 'success'))
    runs-on: ubuntu-latest
    timeout-minutes: 30
    environment: release
    permissions:
      contents: read
      id-token: write # mcp-publisher's login
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          ref: refs/tags/${{ env.TAG }}
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 24
          package-manager-cache: false
      - run: >-
          npm run release:publish -- mcp-registry --tag "$TAG"
          ${PRERELEASE:+"$PRERELEASE"} ${DRY_RUN:+"$DRY_RUN"}
