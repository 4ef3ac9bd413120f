# Publishes an alpha to npm's `test` tag through ESRP. See docs/releasing.md.
trigger: none
pr: none

parameters:
  - name: dryRun
    displayName: Only say what would be published
    type: boolean
    default: false

pool:
  vmImage: ubuntu-latest

jobs:
  - job: pack
    displayName: Lint, test and pack
    timeoutInMinutes: 30
    steps:
      - checkout: self
        persistCredentials: false
      - task: NodeTool@0
        inputs:
          versionSpec: 24.x
      # The channel refuses any branch but main, and any run that was not started by hand.
      - bash: |
          if [[ "${DRY_RUN,,}" == true ]]; then flags=(--dry-run); fi
          npm run release:publish -- alpha --folder "$FOLDER" "${flags[@]}"
        env:
          FOLDER: $(Build.ArtifactStagingDirectory)/alpha
          DRY_RUN: ${{ parameters.dryRun }}
      - publish: $(Build.ArtifactStagingDirectory)/alpha
        artifact: alpha
        condition: and(succeeded(), eq('${{ parameters.dryRun }}', 'false'))

  # Only this job has the managed identity, and it runs none of the project's code.
  - job: publish
    displayName: Publish through ESRP
    dependsOn: pack
    condition: >-
      and(succeeded(), eq(variables['Build.SourceBranch'], 'refs/heads/main'),
      eq('${{ parameters.dryRun }}', 'false'))
    steps:
      - checkout: none
      - download: current
        artifact: alpha
      - template: esrp.yml
