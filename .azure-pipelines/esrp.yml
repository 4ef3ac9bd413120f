# Written by `npm run release:sync` from release/settings.ts. Do not edit.
steps:
  - task: EsrpRelease@11
    displayName: Publish @mcp-assay/core
    inputs:
      connectedservicename: UNSET
      usemanagedidentity: true
      keyvaultname: UNSET
      signcertname: UNSET
      clientid: UNSET
      domaintenantid: UNSET
      mainpublisher: UNSET
      owners: UNSET
      approvers: UNSET
      serviceendpointurl: https://api.esrp.microsoft.com
      intent: PackageDistribution
      contenttype: npm
      productstate: test
      folderlocation: $(Pipeline.Workspace)/alpha/core
      waitforreleasecompletion: true
  - task: EsrpRelease@11
    displayName: Publish mcp-assay
    inputs:
      connectedservicename: UNSET
      usemanagedidentity: true
      keyvaultname: UNSET
      signcertname: UNSET
      clientid: UNSET
      domaintenantid: UNSET
      mainpublisher: UNSET
      owners: UNSET
      approvers: UNSET
      serviceendpointurl: https://api.esrp.microsoft.com
      intent: PackageDistribution
      contenttype: npm
      productstate: test
      folderlocation: $(Pipeline.Workspace)/alpha/cli
      waitforreleasecompletion: true
  - task: EsrpRelease@11
    displayName: Publish @mcp-assay/playwright
    inputs:
      connectedservicename: UNSET
      usemanagedidentity: true
      keyvaultname: UNSET
      signcertname: UNSET
      clientid: UNSET
      domaintenantid: UNSET
      mainpublisher: UNSET
      owners: UNSET
      approvers: UNSET
      serviceendpointurl: https://api.esrp.microsoft.com
      intent: PackageDistribution
      contenttype: npm
      productstate: test
      folderlocation: $(Pipeline.Workspace)/alpha/playwright
      waitforreleasecompletion: true
