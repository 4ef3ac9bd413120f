/** Only a mismatch fails the check. */
export interface Finding {
  level: 'mismatch' | 'warning' | 'note';
  message: string;
}

export const mismatch = (message: string): Finding => ({ level: 'mismatch', message });
export const warning = (message: string): Finding => ({ level: 'warning', message });
export const note = (message: string): Finding => ({ level: 'note', message });

export const isMismatch = ({ level }: Finding): boolean => level === 'mismatch';
export const describe = ({ level, message }: Finding): string => `${level.padEnd(8)} ${message}`;
