import { basename } from 'node:path';
import { stringify } from 'yaml';
import { setting, type Settings } from './settings.js';
import { publishedPackages } from './workspace.js';

/**
 * The steps of the alpha pipeline's second job. They are generated because Azure resolves a service
 * connection before any script runs. A step for each package keeps them in dependency order.
 */
export function esrpSteps(root: string, settings: Settings): string {
  const steps = publishedPackages(root).map(({ folder, manifest }) => ({
    task: 'EsrpRelease@11',
    displayName: `Publish ${manifest.name}`,
    inputs: {
      connectedservicename: setting(settings, 'esrpServiceConnection'),
      usemanagedidentity: true,
      keyvaultname: setting(settings, 'esrpKeyVault'),
      signcertname: setting(settings, 'esrpSigningCertificate'),
      clientid: setting(settings, 'esrpClientId'),
      domaintenantid: setting(settings, 'esrpTenantId'),
      mainpublisher: setting(settings, 'esrpPublisher'),
      owners: setting(settings, 'esrpOwners'),
      approvers: setting(settings, 'esrpApprovers'),
      serviceendpointurl: 'https://api.esrp.microsoft.com',
      intent: 'PackageDistribution',
      contenttype: 'npm',
      // ESRP's word for the dist-tag.
      productstate: 'test',
      folderlocation: `$(Pipeline.Workspace)/alpha/${basename(folder)}`,
      waitforreleasecompletion: true,
    },
  }));
  const notice = '# Written by `npm run release:sync` from release/settings.ts. Do not edit.\n';
  return notice + stringify({ steps }, { singleQuote: true, lineWidth: 0 });
}
