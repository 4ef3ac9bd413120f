const folder = process.env.ASSAY_ORACLES;

/** The folder of reference data that is not ours to commit. Tests that need it skip without it. */
export const oracles: string | undefined = folder === '' ? undefined : folder;
